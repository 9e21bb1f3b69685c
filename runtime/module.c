#include "runtime/module.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

extern team_starter GOMP_parallel __attribute__((weak, visibility("default")));

typedef struct {
    uintptr_t address;
    span segment;
    uintptr_t base;
    const ElfW(Dyn) * dynamic;
    bool has_interpreter; /* the program has, which is listed first */
    unsigned seen;
} module_search;

static int visit_module(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    module_search *search = data;
    search->base = info->dlpi_addr;
    search->dynamic = NULL;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &info->dlpi_phdr[i];
        uintptr_t low = info->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_INTERP && search->seen == 0)
            search->has_interpreter = true;
        if (header->p_type == PT_DYNAMIC)
            search->dynamic = (const ElfW(Dyn) *)at_address(low);
        if (header->p_type == PT_LOAD && search->address - low < header->p_memsz)
            search->segment = (span){low, low + header->p_memsz};
    }
    search->seen++;
    return search->segment.high != 0;
}

static module_search find_module(uintptr_t address)
{
    module_search search = {.address = address};
    dl_iterate_phdr(visit_module, &search);
    return search;
}

/* A static program gets no library: it would come with a second libc, whose threads crash. Even naming
   dlopen() draws a warning in such a link. */
void *module_open(const char *name, int mode)
{
    if (!find_module((uintptr_t)module_open).has_interpreter)
        return NULL;
    __typeof__(dlopen) *load = (__typeof__(dlopen) *)dlsym(RTLD_DEFAULT, "dlopen");
    return load ? load(name, mode) : NULL;
}

span module_segment(uintptr_t address)
{
    return find_module(address).segment;
}

bool module_streams_characters(uintptr_t address)
{
    module_search found = find_module(address);
    if (!found.has_interpreter || !found.segment.high || !found.dynamic)
        return false;
    uintptr_t names = 0;
    size_t size = 0;
    for (const ElfW(Dyn) *entry = found.dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            names = entry->d_un.d_ptr;
        if (entry->d_tag == DT_STRSZ)
            size = entry->d_un.d_val;
    }
    /* The loader relocates this entry only where it can write. */
    const char *table = at_address(names < found.base ? names + found.base : names);
    return memmem(table, size, "getc", sizeof "getc") || memmem(table, size, "putc", sizeof "putc");
}

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(text, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

/* The first library that defines a name, which is where the program's PLT entry for it leads. */
static const char *library_defining(const char *name, const struct link_map *program)
{
    for (const struct link_map *each = program->l_next; each; each = each->l_next) {
        void *handle = module_open(each->l_name, RTLD_LAZY | RTLD_NOLOAD);
        if (!handle)
            continue;
        Dl_info info;
        struct link_map *home = NULL;
        void *function = dlsym(handle, name);
        bool defines = function && dladdr1(function, &info, (void **)&home, RTLD_DL_LINKMAP) && home == each;
        dlclose(handle);
        if (defines)
            return each->l_name;
    }
    return "";
}

bool module_is_system(const void *function)
{
    static const char *const trusted[] = {
        "libc.so.",        "libm.so.",    "libmvec.so.", "libstdc++.so.", "libgcc_s.so.",   "linux-vdso.so.",
        "libasan.so.",     "libtsan.so.", "liblsan.so.", "libtcmalloc",   "libjemalloc.so", "libmimalloc",
        "libgfortran.so.", NULL};
    if (!find_module((uintptr_t)function).has_interpreter)
        return true;
    Dl_info info;
    const ElfW(Sym) *symbol = NULL;
    if (!dladdr1(function, &info, (void **)&symbol, RTLD_DL_SYMENT))
        return false;
    const char *path = info.dli_fname;
    struct link_map *program = NULL;
    if (symbol && symbol->st_shndx == SHN_UNDEF &&
        dladdr1(function, &info, (void **)&program, RTLD_DL_LINKMAP))
        path = library_defining(info.dli_sname, program);
    return starts_with_any(basename(path), trusted);
}

bool module_only_reports_crashes(uintptr_t handler)
{
    static const char *const reporters[] = {"libgfortran.so.", "libasan.so.", "libtsan.so.", "liblsan.so.",
                                            NULL};
    Dl_info info;
    return dladdr(at_address(handler), &info) && starts_with_any(basename(info.dli_fname), reporters);
}

team_starter *module_load_gomp(void)
{
    static const char *const settings[] = {"OMP_", "GOMP_", "ACC_", "GOACC_", NULL};
    for (char **variable = environ; variable && *variable; variable++)
        if (starts_with_any(*variable, settings))
            return NULL;
    if (GOMP_parallel)
        return GOMP_parallel;
    void *library = module_open("libgomp.so.1", RTLD_LAZY | RTLD_LOCAL);
    return library ? (team_starter *)dlsym(library, "GOMP_parallel") : NULL;
}
