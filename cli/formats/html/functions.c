#include "cli/formats/html/functions.h"

#include "cli/formats/html/offers.h"
#include "cli/formats/html/short_names.h"
#include "cli/formats/terminal/listing.h"
#include "selection/names/name.h"

static json_t *printable(const char *bytes)
{
    g_autofree char *text = text_printable(bytes);
    return json_string_nocheck(text);
}

static json_t *describe_source(struct writer *writer, const struct listings *listings,
                               const struct row *row)
{
    struct listing listing;
    if (!listing_make(&listing, listings, row))
        return NULL;
    json_t *lines = json_array();
    for (guint index = 0; index < listing.lines->len; index++) {
        const struct listing_line *line = &g_array_index(listing.lines, struct listing_line, index);
        unsigned function = line->row ? writer_number(writer, line->row->function) : 0;
        json_array_append_new(lines, json_pack("[iis]", line->number, function, line->text));
    }
    json_t *source = json_pack("{so so}", "obstacle",
                               printable(listing.obstacle ? listing.obstacle : ""), "lines", lines);
    listing_clear(&listing);
    return source;
}

static json_t *describe_slow_call(struct writer *writer, const struct row *row,
                                  const struct slow_call *call)
{
    const struct model *model = writer->view->model;
    json_t *callers = json_array(), *callees = json_array();
    if (call->has_more_callers)
        json_array_append_new(callers, json_integer(0));
    for (guint index = call->callers->len; index--;)
        json_array_append_new(callers,
                              json_integer(writer_number(writer, call->callers->pdata[index])));
    for (guint index = 0; call->callees && index < call->callees->len; index++) {
        const struct slow_callee *callee = &g_array_index(call->callees, struct slow_callee, index);
        json_array_append_new(callees,
                              json_pack("[ssii]", text_duration("", callee->duration_ns).text,
                                        text_duration("+", callee->start_ns).text, callee->depth,
                                        writer_number(writer, callee->function)));
    }
    g_autofree char *label = label_of_slow_call(model, row->function, call);
    return json_pack("[ssssooi]", text_duration("", call->duration_ns).text,
                     text_duration("", call->waiting_ns).text,
                     text_duration("", slowest_start(model, call)).text, label, callers, callees,
                     call->other_callees);
}

static json_t *describe_slowest(struct writer *writer, const struct row *row)
{
    if (!row->slowest || !row->slowest->len)
        return NULL;
    json_t *calls = json_array();
    for (guint index = 0; index < row->slowest->len; index++)
        json_array_append_new(
            calls,
            describe_slow_call(writer, row, &g_array_index(row->slowest, struct slow_call, index)));
    return calls;
}

/* What stands before the qualified name, that name, and what follows it. */
static json_t *describe_name(struct function *function)
{
    g_autofree char *name = text_printable(function_name(function));
    g_autofree char *qualified = function->part ? NULL : name_qualified(name);
    const char *start = qualified ? strstr(name, qualified) : NULL;
    if (!start)
        return json_pack("[sss]", "", name, "");
    return json_pack("[s%ss]", name, (size_t)(start - name), qualified, start + strlen(qualified));
}

/* Leaves out a value that is NULL. */
static void set(json_t *object, const char *key, json_t *value)
{
    if (value)
        json_object_set_new_nocheck(object, key, value);
}

/* This may give further functions a number. */
static json_t *describe_function(struct writer *writer, const struct listings *listings,
                                 GHashTable *offers, struct function *function)
{
    const struct model *model = writer->view->model;
    g_autofree char *location = label_of_location(function);
    json_t *entry = json_pack("{so ss so}", "name", describe_name(function), "location", location,
                              "file", printable(function->file));
    const struct offer *offer = g_hash_table_lookup(offers, function);
    set(entry, "rule", offer && offer->rule ? printable(offer->rule) : NULL);
    set(entry, "family", offer && offer->family ? printable(offer->family) : NULL);
    set(entry, "by", function->by ? printable(function->by) : NULL);
    struct function *owner = g_hash_table_lookup(model->functions->by_id, &function->owner);
    if (function->part && owner) {
        set(entry, "owner", json_integer(writer_number(writer, owner)));
        set(entry, "kind", json_string(function_kind_name(function)));
    }
    const struct row *row = g_hash_table_lookup(model->whole->row_index, function);
    if (row && query_includes(&writer->view->query, function)) {
        set(entry, "source", describe_source(writer, listings, row));
        set(entry, "slowest", describe_slowest(writer, row));
    }
    return entry;
}

/* The short names depend on all the functions, so they make a list of their own. */
static void write_short_names(const struct writer *writer)
{
    g_autoptr(GArray) names = short_names_make(writer->functions, writer->view->model->functions);
    fputs(",\n\"shortNames\":[null", writer->out);
    for (guint index = 0; index < names->len; index++) {
        const struct short_name *name = &g_array_index(names, struct short_name, index);
        writer_put_json(
            writer, ",\n",
            json_pack("[ssss]", name->scope, name->parent, name->base, name->distinction));
    }
    putc(']', writer->out);
}

void functions_write(struct writer *writer)
{
    const struct model *model = writer->view->model;
    struct listings listings = listings_open(model, model->whole);
    g_autoptr(GHashTable) offers = offers_make(model);
    fputs("\"functions\":[null", writer->out);
    for (guint index = 0; index < writer->functions->len; index++)
        writer_put_json(
            writer, ",\n",
            describe_function(writer, &listings, offers, writer->functions->pdata[index]));
    putc(']', writer->out);
    listings_close(&listings);
    write_short_names(writer);
}
