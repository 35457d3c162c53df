#include "cli/formats/html/short_names.h"

#include "cli/formats/common/labels.h"
#include "cli/formats/html/cxx_name.h"
#include "cli/formats/terminal/listing.h"

#define LONGEST_KEPT_START 8 /* bytes that all namesakes start a list or an argument with */

/* A function, while it is being told from its namesakes. */
struct member {
    struct function *function;
    struct short_name *name;
    struct cxx_name parts;
    GString *arguments, *rest; /* of its distinction: what is in angle brackets, and what follows */
    unsigned kept;             /* how many of its parameters that needs */
    const char *key;           /* by which split() groups it */
};

typedef void group_handler(const GPtrArray *members, unsigned position);

/* Hands on each group of several members that have the same key. */
static void split(const GPtrArray *members, group_handler *handler, unsigned position)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint index = 0; index < members->len; index++) {
        struct member *member = members->pdata[index];
        GPtrArray *group = g_hash_table_lookup(by_key, member->key);
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_key, (char *)member->key, group);
        }
        g_ptr_array_add(group, member);
    }
    for (guint index = 0; index < groups->len; index++)
        if (((GPtrArray *)groups->pdata[index])->len > 1)
            handler(groups->pdata[index], position);
}

static const char *item_at(const GPtrArray *list, unsigned position)
{
    return position < list->len ? list->pdata[position] : "";
}

static const GPtrArray *list_of(const struct member *member, bool of_parameters)
{
    return of_parameters ? member->parts.parameters : member->parts.arguments;
}

/* Moves the position on to where the members' lists first differ. Returns false if they end. */
static bool find_difference(const GPtrArray *members, bool of_parameters, unsigned *position)
{
    for (;; ++*position) {
        const char *first = item_at(list_of(members->pdata[0], of_parameters), *position);
        for (guint index = 1; index < members->len; index++)
            if (!g_str_equal(first,
                             item_at(list_of(members->pdata[index], of_parameters), *position)))
                return true;
        if (!*first)
            return false;
    }
}

static void tell_by_number(const GPtrArray *members, unsigned position G_GNUC_UNUSED)
{
    for (guint index = 0; index < members->len; index++)
        g_string_append_printf(((struct member *)members->pdata[index])->rest, " #%u", index + 1);
}

static void tell_by_location(const GPtrArray *members)
{
    g_autoptr(GPtrArray) locations = g_ptr_array_new_with_free_func(g_free);
    bool differ = false;
    for (guint index = 0; index < members->len; index++) {
        struct member *member = members->pdata[index];
        g_ptr_array_add(locations, label_of_location(member->function));
        member->key = locations->pdata[index];
        differ |= !g_str_equal(member->key, locations->pdata[0]);
    }
    for (guint index = 0; differ && index < members->len; index++) {
        struct member *member = members->pdata[index];
        g_string_append_printf(member->rest, " (%s)", member->key);
    }
    split(members, tell_by_number, 0);
}

/* The length of the template's name that starts all their arguments here, if it is a long one. */
static size_t shared_template(const GPtrArray *members, unsigned position)
{
    const char *first = item_at(list_of(members->pdata[0], false), position);
    size_t length = strcspn(first, "<");
    for (guint index = 1; index < members->len; index++)
        if (strncmp(first, item_at(list_of(members->pdata[index], false), position), length + 1))
            return 0;
    return length > LONGEST_KEPT_START ? length : 0;
}

static void tell_by_arguments(const GPtrArray *members, unsigned position)
{
    if (!find_difference(members, false, &position)) {
        tell_by_location(members);
        return;
    }
    size_t shared = shared_template(members, position);
    for (guint index = 0; index < members->len; index++) {
        struct member *member = members->pdata[index];
        member->key = item_at(member->parts.arguments, position);
        g_string_append_printf(member->arguments, "%s%s%s",
                               member->arguments->len && *member->key ? ", " : "",
                               shared ? "…" : "", member->key + shared);
    }
    split(members, tell_by_arguments, position + 1);
}

static void count_kept(const GPtrArray *members, unsigned position)
{
    if (!find_difference(members, true, &position))
        return;
    for (guint index = 0; index < members->len; index++) {
        struct member *member = members->pdata[index];
        member->key = item_at(member->parts.parameters, position);
        member->kept = position + 1;
    }
    split(members, count_kept, position + 1);
}

/* "(…, long, …) const" */
static void spell_parameters(struct member *member, unsigned first, bool with_qualifiers)
{
    const GPtrArray *parameters = member->parts.parameters;
    unsigned end = member->kept ? MIN(member->kept, parameters->len) : parameters->len;
    g_string_append(member->rest, first ? "(…" : "(");
    for (guint each = first; each < end; each++)
        g_string_append_printf(member->rest, "%s%s", each ? ", " : "", item_at(parameters, each));
    g_string_append_printf(member->rest, "%s)%s", end < parameters->len ? ", …" : "",
                           with_qualifiers ? member->parts.qualifiers : "");
}

static void tell_by_parameters(const GPtrArray *members, unsigned position)
{
    bool differ = find_difference(members, true, &position), qualifiers_differ = false;
    const char *qualifiers = ((struct member *)members->pdata[0])->parts.qualifiers;
    for (guint index = 1; index < members->len; index++)
        qualifiers_differ |=
            ((struct member *)members->pdata[index])->parts.qualifiers != qualifiers;
    count_kept(members, position);
    size_t common = 0;
    for (unsigned each = 0; each < position; each++)
        common += strlen(item_at(list_of(members->pdata[0], true), each));
    unsigned first = common > LONGEST_KEPT_START ? position : 0;
    for (guint index = 0; index < members->len; index++) {
        struct member *member = members->pdata[index];
        if (differ || qualifiers_differ)
            spell_parameters(member, first, qualifiers_differ);
        member->key = member->rest->str;
    }
    split(members, tell_by_arguments, 0);
}

static struct member new_member(struct function *function, struct short_name *name)
{
    g_autofree char *whole = text_printable(function_name(function));
    bool is_cxx = g_str_has_prefix(function->symbol, "_Z");
    struct cxx_name parts = is_cxx ? cxx_name_read(whole) : cxx_name_plain(whole);
    guint count = parts.components->len;
    GString *scope = g_string_new(NULL);
    for (guint index = 0; index + 2 < count; index++)
        g_string_append_printf(scope, "%s::", item_at(parts.components, index));
    name->scope = g_string_free(scope, false);
    name->parent =
        count > 1 ? g_strconcat(item_at(parts.components, count - 2), "::", NULL) : g_strdup("");
    name->base = g_strdup(item_at(parts.components, count - 1));
    return (struct member){.function = function,
                           .name = name,
                           .parts = parts,
                           .arguments = g_string_new(NULL),
                           .rest = g_string_new(NULL)};
}

static void finish_member(void *pointer)
{
    struct member *member = pointer;
    const char *arguments = member->arguments->str;
    member->name->distinction = *arguments ? g_strdup_printf("<%s>%s", arguments, member->rest->str)
                                           : g_strdup(member->rest->str);
    g_string_free(member->arguments, true);
    g_string_free(member->rest, true);
    cxx_name_clear(&member->parts);
    g_free(member);
}

static void name_functions(GArray *names, const GPtrArray *listed)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(finish_member);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    for (guint index = 0; index < listed->len; index++) {
        if (((struct function *)listed->pdata[index])->part)
            continue;
        struct short_name *name = &g_array_index(names, struct short_name, index);
        struct member member = new_member(listed->pdata[index], name);
        member.key = g_strconcat(name->scope, name->parent, name->base, NULL);
        g_ptr_array_add(keys, (char *)member.key);
        g_ptr_array_add(members, g_memdup(&member, sizeof member));
    }
    split(members, tell_by_parameters, 0);
}

/* Cuts " ns::Lexer::next" down to " Lexer::next". */
static char *shorten_callee(const char *text)
{
    if (!strstr(text, "::"))
        return g_strdup(text);
    struct cxx_name callee = cxx_name_read(text + 1);
    guint count = callee.components->len;
    char *shortened =
        g_strconcat(" ", count > 1 ? item_at(callee.components, count - 2) : "",
                    count > 1 ? "::" : "", item_at(callee.components, count - 1), NULL);
    cxx_name_clear(&callee);
    return shortened;
}

/* "ns::", "parse::", "{call@52}", " strlen" */
static struct short_name name_part(const struct function *part, const struct short_name *owner)
{
    g_autofree char *label = listing_label(part);
    size_t length = strcspn(label, " ");
    g_autofree char *callee = shorten_callee(label + length);
    const char *of = *owner->distinction ? " in " : "";
    return (struct short_name){
        g_strconcat(owner->scope, owner->parent, NULL), g_strconcat(owner->base, "::", NULL),
        g_strndup(label, length),
        g_strconcat(callee, of, *of ? owner->base : "", owner->distinction, NULL)};
}

static void clear_name(void *pointer)
{
    struct short_name *name = pointer;
    g_free(name->scope);
    g_free(name->parent);
    g_free(name->base);
    g_free(name->distinction);
}

GArray *short_names_make(const GPtrArray *listed, const struct functions *functions)
{
    GArray *names = g_array_new(false, true, sizeof(struct short_name));
    g_array_set_clear_func(names, clear_name);
    g_array_set_size(names, listed->len);
    name_functions(names, listed);

    g_autoptr(GHashTable) by_function = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < listed->len; index++)
        if (!((struct function *)listed->pdata[index])->part)
            g_hash_table_insert(by_function, listed->pdata[index],
                                &g_array_index(names, struct short_name, index));
    static const struct short_name unknown = {"", "", "?", ""};
    for (guint index = 0; index < listed->len; index++) {
        const struct function *part = listed->pdata[index];
        if (!part->part)
            continue;
        const struct short_name *owner =
            g_hash_table_lookup(by_function, g_hash_table_lookup(functions->by_id, &part->owner));
        g_array_index(names, struct short_name, index) = name_part(part, owner ? owner : &unknown);
    }
    return names;
}
