/* The entry point: arguments, and the events that the plugin waits for. */
#include "plugin/support/gcc.h"

#include "plugin-version.h"

#include "plugin/emit/return_points.h"
#include "plugin/mark/bodies.h"
#include "plugin/mark/callees.h"
#include "plugin/mark/disguise.h"
#include "plugin/mark/purity.h"
#include "plugin/passes.h"
#include "plugin/select/catalog.h"
#include "plugin/select/choice.h"
#include "plugin/select/dependency.h"
#include "plugin/select/hooks.h"
#include "plugin/support/port.h"
#include "plugin/support/roots.h"
#include "selection/base/text.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int plugin_is_GPL_compatible;

namespace
{

void on_include_file(void *name, void *)
{
    note_dependency(static_cast<const char *>(name));
}

void on_start_unit(void *, void *)
{
    answer_link_check();
    port::start_unit();
    install_return_point_hook();
    prepare_for_calls();
}

void on_declaration(void *decl, void *)
{
    tree declared = static_cast<tree>(decl);
    if (!declared || TREE_CODE(declared) != FUNCTION_DECL)
        return;
    note_hook(declared);
    if (!TREE_PUBLIC(declared))
        hide_declared_purity(declared);
}

void on_definition(void *decl, void *)
{
    note_hook(static_cast<tree>(decl));
    hide_declared_purity(static_cast<tree>(decl));
}

void on_all_functions_lowered(void *, void *)
{
    if (in_lto_p)
        return;
    if (gfc_cpp_makedep && gfc_cpp_makedep())
        gfc_cpp_add_dep(selection_path(), false);
    restore_builtins();
    if (needs_runtime() || (!port::sees_jumps() && selection_uses_runtime(loaded_selection())))
        mark_jump_targets();
    if (!catalog_is_empty()) {
        hide_purity_of_callers();
        write_catalog();
    }
}

void on_pass(void *pass, void *)
{
    if (needs_runtime())
        disguise_markers_for(static_cast<const opt_pass *>(pass));
}

void on_finish_unit(void *, void *)
{
    define_missing_return_points();
    port::finish_unit();
}

const char *selection_argument(const plugin_name_args *plugin)
{
    const char *path = nullptr;
    for (int i = 0; i < plugin->argc; i++) {
        const plugin_argument &argument = plugin->argv[i];
        if (strcmp(argument.key, "select") == 0)
            path = argument.value;
        /* These two are for compiler caches, and for the specs file. */
        else if (strcmp(argument.key, "digest") != 0 && strcmp(argument.key, "runtime") != 0)
            fatal_error(UNKNOWN_LOCATION,
                        "selprof: unknown argument %qs; use %<-fplugin-arg-selprof-select=FILE%>, "
                        "or the output of %<selprof flags FILE%>",
                        argument.key);
    }
    if (!path || !*path)
        fatal_error(UNKNOWN_LOCATION, "selprof: no selection file; add "
                                      "%<-fplugin-arg-selprof-select=FILE%>, or use the output of "
                                      "%<selprof flags FILE%>");
    return path;
}

/* A native GCC need not have been configured with one. */
slice target_of(const plugin_gcc_version &version)
{
    constexpr const char *option = "--target=", *native = "its own host";
    const char *found = strstr(version.configuration_arguments, option);
    if (!found)
        return {native, strlen(native)};
    const char *target = found + strlen(option);
    return {target, strcspn(target, " ")};
}

/* GCC's own check compares every configure option, and so rejects a compiler that a package
 * manager has moved. */
bool is_built_for(const plugin_gcc_version &running)
{
    slice target = target_of(running), own_target = target_of(gcc_version);
    return strcmp(running.basever, gcc_version.basever) == 0 &&
           strcmp(running.datestamp, gcc_version.datestamp) == 0 &&
           target.length == own_target.length &&
           memcmp(target.start, own_target.start, target.length) == 0;
}

} // namespace

EXPORTED int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
    /* In another GCC, no more than this function and libc can be relied on. */
    if (!is_built_for(*version)) {
        fprintf(stderr,
                "selprof: this plugin was built for GCC %s (%s) for %.*s, and this is another "
                "build, GCC %s (%s) for %.*s; run 'selprof setup --cc COMPILER', and take new "
                "flags from 'selprof flags --cc COMPILER FILE'\n",
                gcc_version.basever, gcc_version.datestamp, SLICE_SHOWN(target_of(gcc_version)),
                version->basever, version->datestamp, SLICE_SHOWN(target_of(*version)));
        return 1;
    }
    const char *name = plugin->base_name;
    const char *path = selection_argument(plugin);
    set_plugin_path(plugin->full_name);
    /* At link time the objects hold markers already. */
    if (strcmp(lang_hooks.name, "GNU GIMPLE") != 0)
        load_selection(path);

    static plugin_info about = {SELPROF_VERSION, "probes the functions that select=FILE names"};
    register_callback(name, PLUGIN_INFO, nullptr, &about);
    register_passes(name);
    register_roots(name);
    register_callback(name, PLUGIN_INCLUDE_FILE, on_include_file, nullptr);
    register_callback(name, PLUGIN_START_UNIT, on_start_unit, nullptr);
    register_callback(name, PLUGIN_FINISH_DECL, on_declaration, nullptr);
    register_callback(name, PLUGIN_PRE_GENERICIZE, on_definition, nullptr);
    register_callback(name, PLUGIN_ALL_IPA_PASSES_START, on_all_functions_lowered, nullptr);
    register_callback(name, PLUGIN_PASS_EXECUTION, on_pass, nullptr);
    register_callback(name, PLUGIN_FINISH_UNIT, on_finish_unit, nullptr);
    return 0;
}
