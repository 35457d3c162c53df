#include "plugin/mark/loops.h"

#include "plugin/mark/parts.h"
#include "plugin/support/statements.h"

namespace
{

struct loop_row final {
    const loop_row *outer;
    unsigned depth;
    location_t location;
    bool is_counted; /* and so has no end */
    marker_maker probes;
};

unsigned depth_of(const loop_row *row)
{
    return row ? row->depth : 0;
}

class loop_marker
{
  public:
    explicit loop_marker(const choice &owner) : owner(owner)
    {
        loops.safe_grow_cleared(number_of_loops(cfun));
        basic_block block;
        FOR_EACH_BB_FN(block, cfun) {
            survey(block);
        }
        gather(current_loops->tree_root);
        make_rows(current_loops->tree_root);
        FOR_EACH_BB_FN(block, cfun) {
            row_of_block.put(block, loops[block->loop_father->num].row);
        }
    }

    void add_markers()
    {
        for_each_block_in_order(cfun, [&](basic_block block) { keep_call_whole(block); });
        basic_block block;
        FOR_ALL_BB_FN(block, cfun)
        {
            edge crossing;
            edge_iterator edges;
            FOR_EACH_EDGE(crossing, edges, block->succs) {
                mark_edge(crossing);
            }
        }
        gsi_commit_edge_inserts();
    }

  private:
    /* A loop stands where its first statement does. */
    struct findings {
        location_t location;
        uint64_t position; /* the line and column; 0 for none */
        bool has_landing;  /* a jump that has no place for a marker ends in it */
        const loop_row *row;
    };

    static void lower(findings &loop, location_t location, uint64_t position)
    {
        if (position && (!loop.position || position < loop.position)) {
            loop.location = location;
            loop.position = position;
        }
    }

    void consider(findings &loop, location_t location) const
    {
        expanded_location found = position_in(owner, location);
        lower(loop, location, uint64_t(found.line) << 32 | found.column);
    }

    void survey(basic_block block)
    {
        if (!loop_outer(block->loop_father))
            return;
        findings &loop = loops[block->loop_father->num];
        loop.has_landing |= bb_has_abnormal_pred(block);
        for_each_statement(block, [&](gimple *statement) {
            if (!is_annotation(statement) || gimple_nop_p(statement))
                consider(loop, gimple_location(statement));
        });
    }

    void gather(const class loop *outer)
    {
        for (const class loop *loop = outer->inner; loop; loop = loop->next) {
            gather(loop);
            lower(loops[outer->num], loops[loop->num].location, loops[loop->num].position);
            loops[outer->num].has_landing |= loops[loop->num].has_landing;
        }
    }

    /* One statement may stand for a nest of loops, as with Fortran's arrays. That has one row. */
    void make_rows(const class loop *outer)
    {
        const findings &around = loops[outer->num];
        auto_vec<const class loop *> inner;
        for (const class loop *loop = outer->inner; loop; loop = loop->next)
            inner.safe_push(loop);
        inner.qsort([](const void *one, const void *other) {
            return (*static_cast<const class loop *const *>(one))->header->index -
                   (*static_cast<const class loop *const *>(other))->header->index;
        });
        for (const class loop *loop : inner) {
            findings &found = loops[loop->num];
            found.row = around.row;
            if (found.position && !found.has_landing &&
                !(around.row && around.position == found.position)) {
                marker start = add_part(owner, SELPROF_PART_LOOP, found.location);
                start.site_flags |= MARKS_LOOP;
                found.row = new loop_row{around.row, depth_of(around.row) + 1, found.location,
                                         start.kind == marker_kind::count, marker_maker(start)};
                rows.safe_push(found.row);
            }
            make_rows(loop);
        }
    }

    const loop_row *row_of(basic_block block)
    {
        const loop_row **found = row_of_block.get(block);
        return found ? *found : nullptr;
    }

    /* The block's first marker, if that ends a call which an earlier block began. */
    gimple *leading_end(basic_block block) const
    {
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
            marker found = read_marker(gsi_stmt(position));
            if (found.kind == marker_kind::entry || found.function == owner.id())
                break;
            if (is_end(found.kind))
                return gsi_stmt(position);
        }
        return nullptr;
    }

    /* A call may leave the loop, as by an exception. Its markers must end before the loop's. */
    void keep_call_whole(basic_block block)
    {
        gimple *end;
        while (single_pred_p(block) && row_of(single_pred(block)) != row_of(block) &&
               (end = leading_end(block))) {
            const loop_row *own = row_of(block);
            row_of_block.put(block, row_of(single_pred(block)));
            gimple_stmt_iterator next = gsi_for_stmt(end);
            gsi_next_nondebug(&next);
            if (gsi_end_p(next) || gimple_code(gsi_stmt(next)) == GIMPLE_RESX)
                return;
            block = split_block(block, end)->dest;
            row_of_block.put(block, own);
        }
    }

    static gimple_seq make(const loop_row *row, marker_kind kind)
    {
        if (row->is_counted && kind != marker_kind::entry)
            return nullptr;
        return row->probes.make(row->is_counted ? marker_kind::count : kind, NULL_TREE,
                                row->location);
    }

    /* The runtime sees to the ends that a jump passes over. */
    void mark_edge(edge crossing)
    {
        if (crossing->flags & EDGE_ABNORMAL)
            return;
        marker_kind end = crossing->flags & EDGE_EH ? marker_kind::unwind : marker_kind::exit;
        gimple_seq markers = nullptr, entries = nullptr;
        const loop_row *left = row_of(crossing->src), *entered = row_of(crossing->dest);
        while (left != entered) {
            if (depth_of(left) >= depth_of(entered)) {
                gimple_seq_add_seq(&markers, make(left, end));
                left = left->outer;
            } else {
                gimple_seq outer_first = make(entered, marker_kind::entry);
                gimple_seq_add_seq(&outer_first, entries);
                entries = outer_first;
                entered = entered->outer;
            }
        }
        gimple_seq_add_seq(&markers, entries);
        if (markers)
            gsi_insert_seq_on_edge(crossing, markers);
    }

    const choice &owner;
    auto_vec<findings> loops; /* by number */
    auto_delete_vec<const loop_row> rows;
    hash_map<basic_block, const loop_row *> row_of_block;
};

void add_empty_statement(gimple_stmt_iterator position, location_t location)
{
    gimple *empty = gimple_build_nop();
    gimple_set_location(empty, location);
    gsi_insert_after(&position, empty, GSI_SAME_STMT);
}

using label_positions = hash_map<tree, gimple_stmt_iterator>;

void note_if_passed(label_positions &passed, tree label)
{
    if (gimple_stmt_iterator *position = passed.get(label)) {
        add_empty_statement(*position, DECL_SOURCE_LOCATION(label));
        passed.remove(label);
    }
}

tree note_loop_head(gimple_stmt_iterator *position, bool *, walk_stmt_info *walk)
{
    label_positions &passed = *static_cast<label_positions *>(walk->info);
    gimple *statement = gsi_stmt(*position);
    if (const glabel *label = dyn_cast<glabel *>(statement)) {
        /* Fortran's loops have statements in their first line, and its labels lack one. */
        if (!lang_GNU_Fortran() && !gsi_one_before_end_p(*position))
            passed.put(gimple_label_label(label), *position);
    } else if (const gcond *branch = dyn_cast<gcond *>(statement)) {
        note_if_passed(passed, gimple_cond_true_label(branch));
        note_if_passed(passed, gimple_cond_false_label(branch));
    } else if (gimple_code(statement) == GIMPLE_GOTO) {
        note_if_passed(passed, gimple_goto_dest(statement));
    } else if (gimple_code(statement) == GIMPLE_OMP_FOR && !is_gimple_omp_oacc(statement)) {
        add_empty_statement(*position, gimple_location(statement));
    }
    return NULL_TREE;
}

} // namespace

void note_loop_heads(function *body)
{
    label_positions passed;
    walk_stmt_info walk = {};
    walk.info = &passed;
    gimple_seq statements = gimple_body(body->decl);
    walk_gimple_seq_mod(&statements, note_loop_head, nullptr, &walk);
    gimple_set_body(body->decl, statements);
}

void mark_loops(const choice &owner)
{
    /* OpenMP's expansion does not record all the loops that it makes. */
    free_dominance_info(CDI_DOMINATORS);
    calculate_dominance_info(CDI_DOMINATORS);
    fix_loop_structure(nullptr);
    free_dominance_info(CDI_DOMINATORS);
    loop_marker(owner).add_markers();
}
