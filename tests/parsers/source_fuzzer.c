/* Any source is cut into pieces that join to give it back, and an excerpt of it is made or refused. Any text
 * that is quoted for a shell or for C reads back from there. */
#include "harness.h"

#include "report/excerpt.h"
#include "report/text.h"

static void assert_pieces_join(const char *source) {
    g_autoptr(GPtrArray) pieces = pieces_cut(source);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (unsigned i = 0; i < pieces->len; i++) {
        const piece *cut = pieces->pdata[i];
        g_string_append(g_string_append(joined, cut->lead), cut->text);
    }
    g_assert_cmpstr(joined->str, ==, source);
    g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *renamed = pieces_rename(source, none);
    g_assert_cmpstr(renamed, ==, source);
}

/* What follows a form feed is the header "a.h". */
static void make_excerpt(const char *text) {
    const size_t length = strcspn(text, "\f");
    scratch_file("a.h", text + length, strlen(text + length));
    const target_origin origin = {.source = (char *)scratch_file("a.hip", text, length),
                                  .flags = (char *[]){"-I", (char *)scratch_folder(), NULL}};
    const target tested = {
        .name = "own/a", .op = &(brink_operator){.definition.name = "own"}, .origin = &origin};
    g_autoptr(excerpt) whole = excerpt_new(&tested);
    g_autoptr(GError) error = NULL;
    if (!excerpt_add_file(whole, ROLE_GLUE, origin.source, &error)) {
        g_assert(error);
        return;
    }
    /* Without an operator of its own, this would cut up all the built-in ones each time. */
    if (strstr(text, "\nBRINK_OPERATOR(own,")) {
        g_free(excerpt_reference(whole, length % 2 ? REFERENCE_INPUT : REFERENCE_VERIFY, NULL));
    }
    verdict failure = {.blamed.line = 1 + (int)(length % 8)};
    g_strlcpy(failure.blamed.file, origin.source, sizeof failure.blamed.file);
    g_autoptr(GString) printed = g_string_new("// A heading.\n");
    excerpt_print(whole, &failure, printed);
    g_assert(strlen(printed->str) == printed->len);
}

static void assert_stays_text(const char *text) {
    g_autofree char *plain = text_plain(text);
    g_assert(g_utf8_validate(plain, -1, NULL) && !strpbrk(plain, "\r\n\033"));
    g_autofree char *word = text_shell(text);
    g_autofree char *unquoted = g_shell_unquote(word, NULL);
    g_assert(!strchr(word, '\n') && (!g_str_equal(plain, text) || g_str_equal(unquoted, text)));
    g_autofree char *literal = text_literal(text);
    literal[strlen(literal) - 1] = '\0';
    g_autofree char *read = g_strcompress(literal + 1);
    g_assert_cmpstr(read, ==, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    assert_pieces_join(text);
    assert_stays_text(text);
    if (!names_device(text)) {
        make_excerpt(text);
    }
    return 0;
}
