/* Reads the linker's build ID from memory, and not from the file: an upgrade may replace that while
 * the old code still runs, and its results must not pass for the new code's. */

#define _GNU_SOURCE

#include "umber-build-id-private.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

typedef struct
{
  const struct link_map *module;
  GChecksum *checksum;
  gboolean found;
} Search;

static gsize
round_up (gsize size,
          gsize alignment)
{
  return (size + alignment - 1) / alignment * alignment;
}

static void
search_notes (Search       *search,
              const guchar *notes,
              gsize         size,
              gsize         alignment)
{
  for (gsize at = 0; at + sizeof (ElfW (Nhdr)) <= size;)
    {
      const ElfW (Nhdr) *note = (gconstpointer) (notes + at);
      gsize contents = round_up (at + sizeof *note + note->n_namesz, alignment);

      if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
          memcmp (note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
        {
          g_checksum_update (search->checksum, notes + contents, note->n_descsz);
          search->found = TRUE;
        }
      at = round_up (contents + note->n_descsz, alignment);
    }
}

static int
search_module (struct dl_phdr_info *info,
               size_t               size,
               void                *data)
{
  Search *search = data;

  if (info->dlpi_addr != search->module->l_addr)
    return FALSE;

  for (const ElfW (Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++)
    if (part->p_type == PT_NOTE)
      search_notes (search, (const guchar *) (info->dlpi_addr + part->p_vaddr), part->p_memsz,
                    MAX (part->p_align, 4));
  return TRUE;
}

static gboolean
add_module (GChecksum             *checksum,
            const struct link_map *module)
{
  Search search = { module, checksum };

  dl_iterate_phdr (search_module, &search);
  return search.found;
}

/* A plugin may leave its work to a library, and constants are folded by the C library's math. */
static void
add_linked_libraries (GChecksum             *checksum,
                      const struct link_map *module)
{
  ElfW (Addr) names = 0;

  for (const ElfW (Dyn) *entry = module->l_ld; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_STRTAB)
      names = entry->d_un.d_ptr;

  /* Where the table is read-only, the loader has not relocated it. */
  if (names < module->l_addr)
    names += module->l_addr;

  for (const ElfW (Dyn) *entry = module->l_ld; entry->d_tag != DT_NULL; entry++)
    {
      const struct link_map *library;
      void *handle;

      if (entry->d_tag != DT_NEEDED)
        continue;

      handle = dlopen ((const char *) (names + entry->d_un.d_val), RTLD_LAZY | RTLD_NOLOAD);
      if (handle != NULL && dlinfo (handle, RTLD_DI_LINKMAP, &library) == 0)
        add_module (checksum, library);
      g_clear_pointer (&handle, dlclose);
    }
}

gboolean
umber_checksum_add_build (GChecksum     *checksum,
                          gconstpointer  address)
{
  struct link_map *module;
  Dl_info unused;

  if (!dladdr1 (address, &unused, (void **) &module, RTLD_DL_LINKMAP) ||
      !add_module (checksum, module))
    return FALSE;

  add_linked_libraries (checksum, module);
  return TRUE;
}
