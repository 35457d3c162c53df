/* GCC's headers in the order that they need, and every difference between its versions. */
#ifndef SELPROF_PLUGIN_SUPPORT_GCC_H
#define SELPROF_PLUGIN_SUPPORT_GCC_H

/* clang-format off */
#include "gcc-plugin.h"
#include "bversion.h"
#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "gimple.h"
#include "cfghooks.h"
#include "tree-pass.h"
#include "ssa.h"
#include "cgraph.h"
#include "diagnostic-core.h"
#include "fold-const.h"
#include "context.h"
#include "attribs.h"
#include "builtins.h"
#include "calls.h"
#include "cfganal.h"
#include "cfgloop.h"
#include "cfgloopmanip.h"
#include "debug.h"
#include "except.h"
#include "file-prefix-map.h"
#include "gimple-iterator.h"
#include "gimple-fold.h"
#include "gimple-predict.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "internal-fn.h"
#include "ipa-utils.h"
#include "langhooks.h"
#include "output.h"
#include "predict.h"
#include "stor-layout.h"
#include "trans-mem.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-inline.h"
#include "tree-into-ssa.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-manip.h"
#include "tree-ssa-loop-niter.h"
#include "varasm.h"
#include "cpplib.h"
#include "toplev.h"
/* clang-format on */

#if BUILDING_GCC_MAJOR < 11
#error "selprof needs GCC 11 or later"
#endif

/* Only some of cc1, cc1plus, f951 and lto1 have these. */
extern cpp_reader *parse_in __attribute__((weak));
extern mkdeps *cpp_get_deps(cpp_reader *) __attribute__((weak));
extern cpp_callbacks *cpp_get_callbacks(cpp_reader *) __attribute__((weak));
extern cpp_options *cpp_get_options(cpp_reader *) __attribute__((weak));
extern void deps_add_dep(mkdeps *, const char *) __attribute__((weak));
extern char flag_no_output __attribute__((weak));
extern void pp_file_change(const line_map_ordinary *) __attribute__((weak));
extern void gfc_cpp_add_dep(const char *, bool) __attribute__((weak));
extern bool gfc_cpp_makedep() __attribute__((weak));
extern tree coro_get_ramp_function(tree) __attribute__((weak));

/* Whether top-level asm statements have gone into an LTO stream; and whether the stream being
 * written is for an accelerator. */
extern bool asm_nodes_output __attribute__((weak));
extern bool lto_stream_offload_p;

inline bool has_musttail(const function *body ATTRIBUTE_UNUSED)
{
#if BUILDING_GCC_MAJOR >= 15
    return body->has_musttail;
#else
    return false;
#endif
}

/* GCC 15 has a pass of its own for musttail calls in code that is not optimised. */
constexpr bool HAS_MUSTTAIL_PASS = BUILDING_GCC_MAJOR >= 15;

/* Whether another definition may take the function's place at link or load time. */
inline bool decl_replaceable(tree decl)
{
    return cgraph_node::get(decl)->get_availability() <= AVAIL_INTERPOSABLE;
}

/* The function as written, of which this one may be the resumable body. */
inline tree coroutine_of(tree decl)
{
    return coro_get_ramp_function ? coro_get_ramp_function(decl) : NULL_TREE;
}

/* The C++ front end's DECL_NAMESPACE_INLINE_P and IDENTIFIER_LAMBDA_P. */
inline bool is_inline_namespace(tree scope)
{
    return TREE_CODE(scope) == NAMESPACE_DECL && TREE_LANG_FLAG_0(scope);
}

inline bool names_lambda(tree identifier)
{
    return identifier->base.protected_flag;
}

template <typename Value> using id_map = hash_map<int_hash<uint64_t, 0, 1>, Value>;

#endif
