/* The catalog goes out as a top-level asm statement, which LTO carries along. */
#include "plugin/select/catalog.h"

#include "abi/standby.h"
#include "plugin/select/choice.h"
#include "plugin/support/assembly.h"
#include "plugin/support/hash.h"
#include "plugin/support/port.h"

#define PLUGIN_PRESENT ".Lselprof_plugin"
#define CATALOG_START "__start_" SELPROF_CATALOG_SECTION

namespace
{

FILE *out;
char *text;
size_t text_size;
bool has_probed_function, has_runtime_probes;
port::needs runtime_needs;

/* The linker keeps one of the sections that have the same `group`; 0 is none. */
void push_section(FILE *out, const char *name, uint64_t group)
{
    if (group)
        fprintf(out, "\t.pushsection %s,\"aG" RETAINED "\",%%progbits,selprof.%" PRIx64 ",comdat\n",
                name, group);
    else
        fprintf(out, "\t.pushsection %s,\"a" RETAINED "\",%%progbits\n", name);
}

/* The struct selprof_switch with which a standby function starts. */
void write_start(const choice &chosen, const part *within, uint64_t group)
{
    const selection_rule &rule = *chosen.rule;
    selprof_switch_mode mode = rule.starts_off || rule.mode == SELECTION_COUNT ? SELPROF_SWITCH_OFF
                               : rule.trace                  ? SELPROF_SWITCH_TRACE
                               : rule.mode == SELECTION_TIME ? SELPROF_SWITCH_TIME
                                                             : SELPROF_SWITCH_AUTO;
    if (port::define_switch(out, chosen.id(), mode))
        return;
    push_section(out, SELPROF_STARTS_SECTION, group);
    fprintf(out, "\t.balign 8\n\t.quad %" PRIu64 "\n\t.long %d, %u\n\t.popsection\n",
            within ? within->id : chosen.id(), mode, within ? 0 : rule.metrics);
}

void write_entry(FILE *out, selprof_entry_kind kind, const char *const *fields, int count,
                 uint64_t group)
{
    push_section(out, SELPROF_CATALOG_SECTION, group);
    fprintf(out, "\t.byte %d\n", kind);
    for (int i = 0; i < count; i++)
        write_string(out, fields[i]);
    /* A linker script may load .data, by whole words, from wherever this section ends. */
    fputs("\t.balign 4\n\t.popsection\n", out);
}

/* Before binutils 2.36, --gc-sections keeps the catalog only if something refers to its start.
 * The runtime's module record does. Without one, this note does, as the linker keeps every
 * note. */
void write_catalog_reference()
{
    fputs("\t.pushsection .note.selprof,\"\",%note\n\t.balign 4\n"
          "\t.long 8, 4, 0\n\t.string \"selprof\"\n\t.long " CATALOG_START "\n"
          "\t.weak " CATALOG_START "\n\t.hidden " CATALOG_START "\n\t.popsection\n",
          out);
}

/* Objects that hold markers are of use only to a linker that has the plugin. */
void write_link_check()
{
    fputs("\t.ifndef " PLUGIN_PRESENT "\n"
          "\t.error \"selprof: these objects were compiled for profiling with -flto; add the "
          "output of 'selprof flags FILE' to the link command too\"\n"
          "\t.endif\n",
          out);
}

bool has_standby_probes(const choice &chosen)
{
    return chosen.rule->standby && !chosen.is_only_counted();
}

/* Appends the field SELPROF_FIELD_TRAITS, with its zero byte. */
void spell_traits(auto_vec<char> &field, const choice &chosen, bool has_spare_name)
{
    const selection_function &facts = chosen.facts;
    const struct {
        bool holds;
        selprof_trait letter;
    } traits[] = {
        {facts.fortran, SELPROF_TRAIT_FORTRAN},
        {facts.in_system_header, SELPROF_TRAIT_SYSTEM_HEADER},
        {chosen.is_callee, SELPROF_TRAIT_CALLEE},
        {chosen.is_local, SELPROF_TRAIT_LOCAL},
        {facts.implicit, SELPROF_TRAIT_IMPLICIT},
        {has_standby_probes(chosen), SELPROF_TRAIT_STANDBY},
        {has_spare_name, SELPROF_TRAIT_SPARE_NAME},
    };
    for (const auto &trait : traits)
        if (trait.holds)
            field.safe_push(trait.letter);

    auto append = [&](char separator, const char *name) {
        for (field.safe_push(separator); *name; name++)
            field.safe_push(*name);
    };
    for (const char *const *scope = facts.optional_scopes; *scope; scope++)
        append(SELPROF_BEFORE_OPTIONAL_SCOPE, *scope);
    if (facts.scoped_name)
        append(SELPROF_BEFORE_SCOPED_NAME, facts.scoped_name);
    field.safe_push('\0');
}

/* Whether the catalog lacks the entry, which the caller then writes. */
bool is_new(selprof_entry_kind kind, uint64_t id)
{
    static id_map<bool> *listed = new id_map<bool>;
    if (!out)
        out = open_memstream(&text, &text_size);
    return !listed->put(hasher().add(kind).add(id).result(), true);
}

/* `within` is null for the function itself. */
void write_function(const choice &chosen, const char *obstacle, const part *within)
{
    bool is_standby = !obstacle && has_standby_probes(chosen);
    uint64_t own_id = within ? within->id : chosen.id();
    char id[17], line[11], rule[11];
    snprintf(id, sizeof id, "%016" PRIx64, own_id);
    snprintf(line, sizeof line, "%u", within ? within->line : chosen.line);
    snprintf(rule, sizeof rule, "%u", chosen.rule->line);
    const selection_function &facts = chosen.facts;
    char *spare_name = chosen.names.spare_name();
    auto_vec<char> traits;
    spell_traits(traits, chosen, spare_name);

    const char *fields[SELPROF_FUNCTION_FIELDS];
    fields[SELPROF_FIELD_ID] = id;
    selprof_entry_kind kind = SELPROF_ENTRY_PROBED;
    fields[SELPROF_FIELD_DETAIL] =
        is_standby && chosen.rule->starts_off ? "off" : selection_mode_name(chosen.mode);
    if (obstacle || chosen.rule->probes) {
        kind = obstacle ? SELPROF_ENTRY_SKIPPED : SELPROF_ENTRY_OWN_PROBES;
        fields[SELPROF_FIELD_DETAIL] = obstacle ? obstacle : chosen.rule->probes;
    }
    fields[SELPROF_FIELD_TRAITS] = traits.address();
    fields[SELPROF_FIELD_SYMBOL] = facts.symbol;
    bool symbol_tells = chosen.names.is_demangled || strcmp(facts.name, facts.symbol) == 0;
    fields[SELPROF_FIELD_NAME] = spare_name ? spare_name : symbol_tells ? "" : facts.name;
    fields[SELPROF_FIELD_FILE] = chosen.file.recorded();
    fields[SELPROF_FIELD_LINE] = line;
    fields[SELPROF_FIELD_RULE] = rule;
    const char *counter = chosen.rule->counter ? chosen.rule->counter : "";
    char *metrics = xasprintf("%u %s", chosen.rule->metrics, counter);
    fields[SELPROF_FIELD_METRICS] = chosen.rule->metrics && !within ? metrics : "";
    uint64_t group =
        hasher().add(own_id).add_text(fields[SELPROF_FIELD_DETAIL]).add_text(metrics).result();
    write_entry(out, kind, fields, SELPROF_FUNCTION_FIELDS, chosen.is_shared ? group : 0);
    if (is_standby)
        write_start(chosen, within, chosen.is_shared ? group : 0);
    free(metrics);
    free(spare_name);
}

void write_source(const choice &chosen)
{
    if (!is_new(SELPROF_ENTRY_SOURCE, chosen.id()))
        return;
    char id[17], last_line[11], digest[17];
    snprintf(id, sizeof id, "%016" PRIx64, chosen.id());
    snprintf(last_line, sizeof last_line, "%u", chosen.last_line);
    snprintf(digest, sizeof digest, "%" PRIx64, digest_of(chosen.file));
    const char *fields[SELPROF_SOURCE_FIELDS] = {id, last_line, digest};
    write_entry(out, SELPROF_ENTRY_SOURCE, fields, SELPROF_SOURCE_FIELDS,
                chosen.is_shared ? hasher().add_text(id).add_text(digest).result() : 0);
}

} // namespace

void add_to_catalog(const choice &chosen, const char *obstacle)
{
    has_probed_function |= !obstacle;
    has_runtime_probes |= !obstacle && !chosen.rule->probes;
    bool is_standby = !obstacle && has_standby_probes(chosen);
    runtime_needs.standby |= is_standby;
    runtime_needs.compiled_in |=
        !obstacle && !chosen.rule->probes && (!is_standby || chosen.mode == SELECTION_COUNT);
    if (is_new(SELPROF_ENTRY_PROBED, chosen.id()))
        write_function(chosen, obstacle, nullptr);
    if (chosen.rule->inside && !chosen.is_callee && !obstacle)
        write_source(chosen);
}

void add_part_to_catalog(const choice &owner, const part &added)
{
    if (!is_new(SELPROF_ENTRY_PART, added.id))
        return;
    write_function(owner, nullptr, &added);
    write_source(owner);
    char id[17], owner_id[17], kind[] = {char(added.kind), '\0'}, number[11];
    snprintf(id, sizeof id, "%016" PRIx64, added.id);
    snprintf(owner_id, sizeof owner_id, "%016" PRIx64, owner.id());
    snprintf(number, sizeof number, "%u", added.number);
    const char *fields[SELPROF_PART_FIELDS] = {id, owner_id, kind, number, added.callee};
    write_entry(out, SELPROF_ENTRY_PART, fields, SELPROF_PART_FIELDS,
                owner.is_shared ? hasher().add_text(id).result() : 0);
}

void add_values_to_catalog(uint64_t function, const char *by, const char *type,
                           const char *enumerators, const char *sums)
{
    if (!is_new(SELPROF_ENTRY_VALUES, function))
        return;
    char id[17];
    snprintf(id, sizeof id, "%016" PRIx64, function);
    const char *fields[SELPROF_VALUES_FIELDS] = {id, by, type, enumerators, sums};
    hasher group;
    for (const char *field : fields)
        group.add_text(field);
    write_entry(out, SELPROF_ENTRY_VALUES, fields, SELPROF_VALUES_FIELDS, group.result());
}

bool catalog_is_empty()
{
    return !has_probed_function;
}

bool needs_runtime()
{
    return has_runtime_probes;
}

void write_catalog()
{
    const char *fields[SELPROF_SELECTION_FIELDS];
    fields[SELPROF_FIELD_SELECTION_PATH] = selection_path();
    fields[SELPROF_FIELD_SELECTION_TEXT] = selection_text(loaded_selection());
    write_entry(out, SELPROF_ENTRY_SELECTION, fields, SELPROF_SELECTION_FIELDS,
                hasher().add_text(fields[SELPROF_FIELD_SELECTION_TEXT]).result());
    if (needs_runtime()) {
        if (flag_generate_lto)
            write_link_check();
        port::attach_runtime(out, runtime_needs);
    } else {
        write_catalog_reference();
    }
    fclose(out);
    symtab->finalize_toplevel_asm(build_string(text_size + 1, text));
    free(text);
}

void write_saved_calls(uint64_t function)
{
    char id[17];
    snprintf(id, sizeof id, "%016" PRIx64, function);
    const char *field = id;
    write_entry(asm_out_file, SELPROF_ENTRY_SAVED_CALLS, &field, 1, 0);
}

void answer_link_check()
{
    if (asm_out_file && !flag_wpa && (in_lto_p || flag_generate_lto))
        fputs("\t.set " PLUGIN_PRESENT ", 1\n", asm_out_file);
}

void keep_catalog_on_host()
{
    if (&asm_nodes_output && has_probed_function)
        asm_nodes_output = lto_stream_offload_p;
}
