/* The file is boundaries/TARGET.DEVICE.json: a boundary, and in `build` a digest of all that decides how a
 * case ends. What was tested of other code must never pass a gate, so any doubt means starting again. */
#include "campaign/reached.h"

#include "base/status.h"
#include "campaign/store.h"
#include "compile/compile.h"

#include <link.h>
#include <sys/stat.h>
#include <xxhash.h>

/* False if the module does not hold the target's code, as a Python target's does not. */
static bool describe_modules(const target *tested, GString *build) {
    const target_origin *origin = tested->origin;
    g_autoptr(GMappedFile) module = origin->module ? g_mapped_file_new(origin->module, false, NULL) : NULL;
    if (!module || !origin->source || g_str_has_suffix(origin->source, ".py")) {
        return false;
    }
    const uint64_t digest = XXH3_64bits(g_mapped_file_get_contents(module), g_mapped_file_get_length(module));
    g_string_append_printf(build, "%s %s %" G_GUINT64_FORMAT "\n", tested->name, origin->device->name,
                           digest);
    bool is_whole = !tested->against || describe_modules(tested->against, build);
    for (unsigned i = 0; tested->variants && i < tested->variants->len; i++) {
        is_whole = is_whole && describe_modules(tested->variants->pdata[i], build);
    }
    return is_whole;
}

/* The code under test may lie in a library that the module links. The cache holds other targets' modules. */
static int describe_library(struct dl_phdr_info *library, size_t size, void *build) {
    (void)size;
    g_autofree char *cache = compile_cache_folder();
    struct stat facts;
    if (!g_str_has_prefix(library->dlpi_name, cache) && stat(library->dlpi_name, &facts) == 0) {
        g_string_append_printf(build, "%s %jd %jd.%09ld\n", library->dlpi_name, (intmax_t)facts.st_size,
                               (intmax_t)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
    }
    return 0;
}

static char *build_digest(const target *tested) {
    g_autoptr(GString) build = g_string_new(BRINK_VERSION "\n");
    dl_iterate_phdr(describe_library, build);
    return describe_modules(tested, build) ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, build->str, -1)
                                           : NULL;
}

void reached_carry(boundary *now, const target *tested, const char *folder) {
    g_autofree char *build = build_digest(tested);
    if (!build) {
        return;
    }
    g_autofree char *name = store_name(tested);
    g_autofree char *parent = g_build_filename(folder, "boundaries", NULL);
    g_autofree char *path = g_strdup_printf("%s/%s.%s.json", parent, name, tested->origin->device->name);
    json_auto_t *stored = json_load_file(path, 0, NULL);
    const bool is_same = g_strcmp0(json_string_value(json_object_get(stored, "build")), build) == 0;
    g_autoptr(boundary) earlier = is_same ? boundary_from_json(stored, NULL) : NULL;
    if (earlier) {
        boundary_resume(now, earlier);
    }
    json_auto_t *sum = boundary_to_json(now);
    json_object_set_new(sum, "build", json_string(build));
    g_autofree char *text = json_dumps(sum, JSON_COMPACT);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(parent, 0777);
    if (!store_write(folder, path, text, &error)) {
        status_note("%s", error->message);
    }
}
