#include "selection/names/name.h"

#include "selection/base/memory.h"
#include "selection/names/signature.h"

char *name_qualified(const char *name)
{
    struct token_list tokens = token_list_read(name);
    struct signature signature = signature_find(tokens);
    struct slice part = {name, strlen(name)};
    if (signature.parameters && signature.name < signature.name_end) {
        part.start = signature.name->source;
        part.length = (size_t)(signature.name_end->source - part.start);
    }
    token_list_free(tokens);
    return selection_format("%.*s", (int)part.length, part.start);
}
