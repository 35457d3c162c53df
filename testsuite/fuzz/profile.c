/* The profile reader, the model and every format. */
#include "cli/formats/formats.h"
#include "cli/model/builder.h"
#include "cli/read/reader.h"
#include "testsuite/fuzz/target.h"

#include <assert.h>

static void report(const struct profile *profile, struct request request, FILE *out)
{
    g_autoptr(Model) model = model_new(&request);
    g_ptr_array_add(model->sources, g_strdup(profile->path));
    model_add(model, profile);
    model_finish(model);
    struct view view = {.model = model, .width = 80};
    for (const struct format *const *format = report_formats; *format; format++)
        if (!(*format)->runs_dot &&
            (request.detail == DETAIL_TIMELINE) == ((*format)->detail == DETAIL_TIMELINE))
            (*format)->write(out, &view, NULL);
}

bool fuzz_target(const char *path)
{
    g_autoptr(GError) error = NULL;
    bool blank;
    struct profile *profile = profile_read(path, &blank, &error);
    if (!profile) {
        assert(error && strstr(error->message, path));
        return false;
    }
    FILE *out = fopen("/dev/null", "w");
    assert(out);
    report(profile, (struct request){.detail = DETAIL_PATHS}, out);
    report(profile, (struct request){.grouping = GROUP_BY_THREAD, .detail = DETAIL_PATHS}, out);
    report(profile, (struct request){.grouping = GROUP_BY_PROCESS, .detail = DETAIL_PATHS}, out);
    report(profile, (struct request){.grouping = GROUP_BY_THREAD, .detail = DETAIL_BROWSING}, out);
    report(profile, (struct request){.detail = DETAIL_TIMELINE}, out);
    static const char rules[] = "*a*\n!main";
    char *message;
    struct selection *under = selection_parse("", rules, strlen(rules), &message);
    assert(under);
    report(profile, (struct request){.detail = DETAIL_PATHS, .scope.under = under}, out);
    selection_free(under);
    fclose(out);
    profile_free(profile);
    return true;
}
