#include <stdio.h>
#include <unistd.h>

#include "abi/firmware.h"
#include "cli/commands/command.h"
#include "cli/read/binary.h"
#include "cli/read/catalog.h"
#include "cli/standby/advice.h"
#include "cli/standby/resolve.h"

static gboolean is_for_gdb;

static struct functions *read_functions(const char *path, GError **error)
{
    g_autoptr(GBytes) catalog = binary_section(path, SELPROF_CATALOG_SECTION, error);
    if (!catalog)
        return NULL;
    g_autoptr(GArray) entries =
        catalog_parse(g_bytes_get_data(catalog, NULL), g_bytes_get_size(catalog));
    if (!entries) {
        fail(error, "%s: its names are damaged, or from another version; build it again", path);
        return NULL;
    }
    struct functions *functions = functions_new();
    functions_add_catalog(functions, entries);
    return functions;
}

/* The mode of each key that is not off. */
static GHashTable *find_modes(const struct functions *functions, const struct selection *selection)
{
    g_autoptr(GArray) switches = resolve_switches(selection, functions);
    GHashTable *modes = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < switches->len; index++) {
        const struct selprof_switch *each = &g_array_index(switches, struct selprof_switch, index);
        g_hash_table_insert(modes, GUINT_TO_POINTER(selprof_firmware_key(each->function)),
                            GUINT_TO_POINTER(each->mode));
    }
    return modes;
}

/* The bytes are those that the runtime's selprof_select() takes. Returns the number of switches. */
static unsigned write_switches(GBytes *table, GHashTable *modes)
{
    size_t size;
    const struct selprof_firmware_counted *entries = g_bytes_get_data(table, &size);
    uint32_t checksum = selprof_firmware_checksum(0, entries, size);
    unsigned count = 0;
    for (const struct selprof_firmware_counted *each = entries;
         each < entries + size / sizeof *each; each++) {
        if ((each->counter & SELPROF_COUNTER_KIND_MASK) != SELPROF_COUNTER_STANDBY)
            continue;
        uint8_t mode = GPOINTER_TO_UINT(g_hash_table_lookup(modes, GUINT_TO_POINTER(each->key)));
        checksum = selprof_firmware_checksum(checksum, &mode, 1);
        if (is_for_gdb)
            printf("set *(char *)%#x = %u\n", each->counter - SELPROF_COUNTER_STANDBY, mode);
        else
            putchar(mode);
        count++;
    }
    if (count && !is_for_gdb)
        fwrite(&checksum, sizeof checksum, 1, stdout);
    return count;
}

static bool check_rules(const struct selection *selection, const char *path, GError **error)
{
    for (size_t index = 0; index < selection_rule_count(selection); index++) {
        const struct selection_rule *rule = selection_rule_at(selection, index);
        const char *option = resolve_compiled_option(rule);
        if (option)
            return fail(error, "%s:%u: %s needs a rebuild", path, rule->line, option);
        if (rule->metrics)
            return fail(error, "%s:%u: firmware has no metrics; remove that option", path,
                        rule->line);
    }
    return true;
}

static int print_switches(char **operands, GError **error)
{
    if (g_strv_length(operands) != 2) {
        fail(error,
             "name the firmware and a selection, as in `selprof switches firmware.elf hot.sel`");
        return STATUS_ERROR;
    }
    if (!is_for_gdb && isatty(STDOUT_FILENO)) {
        fail(error, "the switches are bytes; send them to a file or to the board, or add --gdb");
        return STATUS_ERROR;
    }
    g_autoptr(Selection) selection = command_read_selection(operands[1], error);
    if (!selection || !check_rules(selection, operands[1], error))
        return STATUS_ERROR;
    g_autoptr(Functions) functions = read_functions(operands[0], error);
    if (!functions)
        return STATUS_ERROR;
    g_autoptr(GHashTable) modes = find_modes(functions, selection);
    g_autoptr(GBytes) table = binary_section(operands[0], SELPROF_COUNTED_SECTION, NULL);
    if (!table || !write_switches(table, modes)) {
        fail(error,
             "%s: it is not firmware with standby probes; build it with a rule such as `* standby`",
             operands[0]);
        return STATUS_ERROR;
    }
    advice_on_matches(operands[1], selection, functions, (char *[]){operands[0], NULL}, false);
    return STATUS_SUCCESS;
}

const struct command switches_command = {
    .name = "switches",
    .operands = "FIRMWARE FILE",
    .summary = "Print what switches a firmware's standby probes as a selection says",
    .details = "FIRMWARE is its ELF file. Give the bytes to selprof_select() on the board.\n\n"
               "Examples:\n"
               "  selprof switches firmware.elf hot.sel > /dev/ttyUSB0\n"
               "  selprof switches --gdb firmware.elf hot.sel > hot.gdb\n",
    .options =
        (const GOptionEntry[]){
            {"gdb", 0, 0, G_OPTION_ARG_NONE, &is_for_gdb, "Print commands for gdb's `source`",
             NULL},
            {0},
        },
    .run = print_switches,
};
