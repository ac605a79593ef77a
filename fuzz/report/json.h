/* What every JSON line is made with. */
#ifndef BRINK_REPORT_JSON_H
#define BRINK_REPORT_JSON_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Runs the statement that follows for each `element` of the object's array of that name, if it has one. */
#define JSON_EACH(element, object, key)                                                                      \
    for (json_t **element##_list = (json_t *[]){json_object_get(object, key)}, *element; element##_list;     \
         element##_list = NULL)                                                                              \
        for (size_t element##_index = 0; (element = json_array_get(*element##_list, element##_index));       \
             element##_index++)

/* A JSON string for any bytes, or null for NULL. */
json_t *json_text(const char *text);

/* Members that may be missing or of another type: those read as "" and 0. No count is negative. */
const char *json_text_at(const json_t *object, const char *key);
int64_t json_count_at(const json_t *object, const char *key);
bool json_is_at(const json_t *object, const char *key, const char *text);

/* A text that is NULL or empty is not known, and becomes null. The second frees it. */
void json_set_text(json_t *object, const char *key, const char *text);
void json_take_text(json_t *object, const char *key, char *text);

/* Makes a finding's line that of a known one, or of a new one if `entry` is NULL. */
void json_set_known(json_t *line, const char *entry, const char *reason);

/* A new string of ASCII that ends its last line. */
char *json_dump_text(const json_t *value, bool one_line);

/* Takes `line`, prints it in ASCII and flushes it. */
void json_print(FILE *stream, json_t *line);

#endif
