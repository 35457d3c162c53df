/* The catalog: what the plugin writes into each object about the functions that it selected.
 *
 * The linker joins the objects' catalogs in one section, and the runtime copies that section
 * into the profile unread. It is a run of entries, perhaps with zero bytes between them. An
 * entry is one kind byte and then that kind's fields, each a text that ends in a zero byte.
 * An entry may stand more than once. */
#ifndef SELPROF_ABI_CATALOG_H
#define SELPROF_ABI_CATALOG_H

#include <stdint.h>

#define SELPROF_CATALOG_SECTION "selprof_catalog"

enum selprof_entry_kind {
    SELPROF_ENTRY_PROBED = 'F',     /* selprof_function_field; DETAIL is the mode */
    SELPROF_ENTRY_SKIPPED = 'X',    /* selprof_function_field; DETAIL says why it has no probes */
    SELPROF_ENTRY_OWN_PROBES = 'P', /* selprof_function_field; DETAIL is what follows "probes=" */
    /* Only an ID: GCC has hoisted, merged or dropped some of the calls that the source makes. */
    SELPROF_ENTRY_SAVED_CALLS = 'O',
    SELPROF_ENTRY_PART = 'I',     /* selprof_part_field */
    SELPROF_ENTRY_SOURCE = 'T',   /* selprof_source_field */
    SELPROF_ENTRY_VALUES = 'V',   /* selprof_values_field */
    SELPROF_ENTRY_SELECTION = 'S' /* selprof_selection_field */
};

/* A function skipped for this reason was not meant to be measured, so reports do not warn. */
#define SELPROF_SKIPPED_HOOK "a rule names it as a probe or a counter"

enum selprof_function_field {
    SELPROF_FIELD_ID,     /* 16 hexadecimal digits, the same in every object that has a copy */
    SELPROF_FIELD_DETAIL, /* see selprof_entry_kind; a mode is "auto", "time" or "count" */
    SELPROF_FIELD_TRAITS, /* a set of selprof_trait letters, then any names of scopes; see below */
    SELPROF_FIELD_SYMBOL,
    SELPROF_FIELD_NAME,    /* empty where it is the symbol, demangled if that is a C++ one */
    SELPROF_FIELD_FILE,    /* absolute, with links resolved; then -ffile-prefix-map applies */
    SELPROF_FIELD_LINE,    /* decimal */
    SELPROF_FIELD_RULE,    /* decimal: the line of the rule that selected it */
    SELPROF_FIELD_METRICS, /* empty, or a set in decimal, a blank and any own counter's name */
    SELPROF_FUNCTION_FIELDS
};

enum selprof_trait {
    SELPROF_TRAIT_FORTRAN = 'f',
    SELPROF_TRAIT_SYSTEM_HEADER = 's',
    SELPROF_TRAIT_CALLEE = 'c', /* the probes are around its calls; FILE declares it, or is empty */
    SELPROF_TRAIT_LOCAL = 'l',  /* it has no external linkage */
    SELPROF_TRAIT_IMPLICIT = 'i',  /* a C++ special member that the compiler wrote */
    SELPROF_TRAIT_STANDBY = 'b',   /* the mode is the one at the start, and may be "off" */
    SELPROF_TRAIT_SPARE_NAME = 'n' /* NAME is only for a reader that cannot demangle the symbol */
};

/* After its letters, TRAITS has the `optional_scopes` and then the `scoped_name` of struct
 * selection_function, if there are any. One of these bytes stands before each. */
#define SELPROF_BEFORE_OPTIONAL_SCOPE ','
#define SELPROF_BEFORE_SCOPED_NAME ' '

/* A part of a function has a SELPROF_ENTRY_PROBED too, which is the function's but for its ID, LINE
 * and METRICS. So whatever selects the function by name also selects its parts. */
enum selprof_part_field {
    SELPROF_FIELD_PART_OWNER = SELPROF_FIELD_ID + 1, /* the function's ID */
    SELPROF_FIELD_PART_KIND,                         /* a selprof_part_kind letter */
    SELPROF_FIELD_PART_NUMBER, /* decimal, from 1: among those of its kind and line */
    SELPROF_FIELD_PART_CALLEE, /* of a call; empty if that is through a pointer */
    SELPROF_PART_FIELDS
};

enum selprof_part_kind {
    SELPROF_PART_LOOP = 'l',
    SELPROF_PART_CALL = 'c',
    SELPROF_PART_PARALLEL = 'p', /* a region, which each thread enters; or a task */
    SELPROF_PART_TEAM = 'm',     /* around a region, from the team's start until all have ended */
    SELPROF_PART_BARRIER = 'b'
};

/* Of a function that has parts or the option `inside`. */
enum selprof_source_field {
    SELPROF_FIELD_LAST_LINE = SELPROF_FIELD_ID + 1, /* decimal */
    SELPROF_FIELD_DIGEST, /* of its file, in hexadecimal; 0 if the compiler could not read that */
    SELPROF_SOURCE_FIELDS
};

/* FNV-1a. Start at 0. */
static inline uint64_t selprof_digest(uint64_t digest, unsigned char byte)
{
    return ((digest ? digest : UINT64_C(0xcbf29ce484222325)) ^ byte) * UINT64_C(0x100000001b3);
}

/* Of a function that has some value of its rule's. */
enum selprof_values_field {
    SELPROF_FIELD_BY = SELPROF_FIELD_ID + 1, /* the VALUE of `by=`; empty without one */
    SELPROF_FIELD_BY_TYPE,                   /* a selprof_value_type letter, or empty */
    SELPROF_FIELD_ENUMERATORS, /* "HEX=NAME " for each of an enum's, with 64 bits of its number */
    SELPROF_FIELD_SUMS, /* each VALUE of `+sum=` and a blank, in the order of their indices */
    SELPROF_VALUES_FIELDS
};

enum selprof_value_type {
    SELPROF_TYPE_SIGNED = 'd',
    SELPROF_TYPE_UNSIGNED = 'u',
    SELPROF_TYPE_BOOL = 'b',
    SELPROF_TYPE_POINTER = 'p',
    SELPROF_TYPE_TEXT = 's'
};

enum selprof_selection_field {
    SELPROF_FIELD_SELECTION_PATH,
    SELPROF_FIELD_SELECTION_TEXT, /* as selection_text() gives it */
    SELPROF_SELECTION_FIELDS
};

#endif
