/* Putting the wrappers in front of libc when the runtime was loaded behind it, as in a host without
 * probes. The outcome is that of the other order: libc's symbol table names the wrappers, for all
 * look-ups to come, and so do the slots that the dynamic linker has already filled. */
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "runtime/linux/wrappers/wrapper.h"

#ifdef SELPROF_SHARED

struct rebinding {
    const char *names;
    wrapped **real;
    uintptr_t wrappers[WRAPPED_COUNT];
    uintptr_t lowest, highest; /* of the real functions */
};

/* The value of an entry in the object's dynamic section; 0 if there is none. */
static uintptr_t dynamic_value(const struct dl_phdr_info *object, long tag)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *entry = at_address(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
        }
    }
    return 0;
}

/* The dynamic linker adds the load address to such entries only where they are writable. */
static void *dynamic_table(const struct dl_phdr_info *object, long tag)
{
    uintptr_t value = dynamic_value(object, tag);
    return at_address(value && value < object->dlpi_addr ? value + object->dlpi_addr : value);
}

static int protection_at(const struct dl_phdr_info *object, uintptr_t address, uintptr_t page)
{
    int protection = PROT_NONE;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        uintptr_t end = start + segment->p_memsz;
        if (segment->p_type == PT_GNU_RELRO && address >= (start & -page) &&
            address < (end & -page))
            return PROT_READ;
        if (segment->p_type == PT_LOAD && address >= start && address < end)
            protection = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                         (segment->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return protection;
}

/* Where the system forbids this, the word stays as it is. */
static void overwrite(const struct dl_phdr_info *object, ElfW(Addr) * word, uintptr_t value)
{
    uintptr_t page = getauxval(AT_PAGESZ);
    uintptr_t start = (uintptr_t)word & -page;
    int protection = protection_at(object, (uintptr_t)word, page);
    bool is_protected = !(protection & PROT_WRITE);
    if (is_protected && KERNEL(mprotect, start, page, protection | PROT_WRITE))
        return;
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
    if (is_protected)
        KERNEL(mprotect, start, page, protection);
}

/* The default version of a name that the object defines, by its GNU hash table; or NULL. */
static ElfW(Sym) * find_symbol(const struct dl_phdr_info *object, const char *name)
{
    enum { HIDDEN_VERSION = 0x8000 };
    const struct {
        uint32_t bucket_count, first_symbol, filter_size, filter_shift;
        ElfW(Addr) filter[];
    } *table = dynamic_table(object, DT_GNU_HASH);
    if (!table)
        return NULL;
    ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const ElfW(Half) *versions = dynamic_table(object, DT_VERSYM);
    const char *strings = dynamic_table(object, DT_STRTAB);
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_size);
    const uint32_t *chains = buckets + table->bucket_count - table->first_symbol;
    uint32_t hash = 5381;
    for (const char *next = name; *next; next++)
        hash = hash * 33 + (unsigned char)*next;
    for (uint32_t i = buckets[hash % table->bucket_count]; i; i = chains[i] & 1 ? 0 : i + 1) {
        const char *rest = selprof_after(strings + symbols[i].st_name, name);
        if (rest && !*rest && !(versions && versions[i] & HIDDEN_VERSION))
            return &symbols[i];
    }
    return NULL;
}

static bool is_runtime(const struct dl_phdr_info *object)
{
    return protection_at(object, (uintptr_t)selprof_rebind, 1) != PROT_NONE;
}

static bool is_libc(const struct dl_phdr_info *object)
{
    uintptr_t name = dynamic_value(object, DT_SONAME);
    return name && selprof_after((const char *)dynamic_table(object, DT_STRTAB) + name, LIBC_SO);
}

static int find_functions(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct rebinding *all = data;
    bool has_wrappers = is_runtime(object);
    if (!has_wrappers && !is_libc(object))
        return 0;
    const char *name = all->names;
    for (int i = 0; i < WRAPPED_COUNT; i++, name = after_string(name)) {
        const ElfW(Sym) *symbol = find_symbol(object, name);
        if (!symbol)
            continue;
        uintptr_t address = object->dlpi_addr + symbol->st_value;
        if (has_wrappers) {
            all->wrappers[i] = address;
        } else {
            all->real[i] = (wrapped *)at_address(address);
            all->lowest = address < all->lowest ? address : all->lowest;
            all->highest = address > all->highest ? address : all->highest;
        }
    }
    return 0;
}

static int rebind_symbols(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    const struct rebinding *all = data;
    if (!is_libc(object))
        return 0;
    const char *name = all->names;
    for (int i = 0; i < WRAPPED_COUNT; i++, name = after_string(name)) {
        if (all->real[i] && all->wrappers[i])
            overwrite(object, &find_symbol(object, name)->st_value,
                      all->wrappers[i] - object->dlpi_addr);
    }
    return 1;
}

/* A relocation of either kind starts like an ElfW(Rel). */
static void rebind_table(const struct dl_phdr_info *object, const struct rebinding *all,
                         const char *table, size_t start, size_t end, size_t stride)
{
    for (; table && start < end; start += stride) {
        const ElfW(Rel) *relocation = (const ElfW(Rel) *)(table + start);
        ElfW(Addr) *slot = at_address(object->dlpi_addr + relocation->r_offset);
        bool names_symbol = relocation->r_info >> (sizeof(long) == 8 ? 32 : 8);
        if (!names_symbol || (uintptr_t)slot % sizeof *slot || *slot < all->lowest ||
            *slot > all->highest)
            continue;
        for (int i = 0; i < WRAPPED_COUNT; i++) {
            if (*slot == (uintptr_t)all->real[i] && all->wrappers[i])
                overwrite(object, slot, all->wrappers[i]);
        }
    }
}

static int rebind_slots(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    if (is_runtime(object) || is_libc(object))
        return 0;
    bool has_addends =
        dynamic_value(object, DT_RELA) || dynamic_value(object, DT_PLTREL) == DT_RELA;
    size_t stride = has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    /* The first ones, which are most, only add the load address. */
    size_t relative = dynamic_value(object, has_addends ? DT_RELACOUNT : DT_RELCOUNT);
    rebind_table(object, data, dynamic_table(object, has_addends ? DT_RELA : DT_REL),
                 relative * stride, dynamic_value(object, has_addends ? DT_RELASZ : DT_RELSZ),
                 stride);
    rebind_table(object, data, dynamic_table(object, DT_JMPREL), 0,
                 dynamic_value(object, DT_PLTRELSZ), stride);
    return 0;
}

void selprof_rebind(const char *names, wrapped **real)
{
    struct rebinding all = {.names = names, .real = real, .lowest = UINTPTR_MAX};
    dl_iterate_phdr(find_functions, &all);
    dl_iterate_phdr(rebind_symbols, &all);
    dl_iterate_phdr(rebind_slots, &all);
}

#endif
