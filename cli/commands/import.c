#include "cli/base/text.h"
#include "cli/commands/command.h"
#include "cli/import/readers.h"
#include "cli/import/writer.h"

static int import(char **operands, GError **error)
{
    if (g_strv_length(operands) != 1) {
        fail(error, "name one Score-P filter or TAU selection; see `selprof import --help`");
        return STATUS_ERROR;
    }
    g_autoptr(Filter) filter = readers_read(operands[0], error);
    g_autofree char *selection = filter ? writer_write(filter, error) : NULL;
    if (!selection)
        return STATUS_ERROR;

    fputs(selection, stdout);
    fflush(stdout);
    if (filter->remark_count)
        fprintf(stderr, "selprof: %s %s left out or may differ; see the selection's comments\n",
                text_count(filter->remark_count).text,
                filter->remark_count == 1 ? "entry is" : "entries are");
    return STATUS_SUCCESS;
}

const struct command import_command = {
    .name = "import",
    .operands = "FILE",
    .summary = "Print a Score-P filter or a TAU selection as a selprof selection",
    .details = "The file's keywords tell whose it is. A comment marks each line that has no exact\n"
               "equivalent, or that cannot have meant what it says.\n\n"
               "Example:\n"
               "  selprof import scorep.filter > hot.sel\n"
               "  make CC=\"gcc $(selprof flags hot.sel)\"\n",
    .run = import,
};
