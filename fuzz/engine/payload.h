/* What a standalone binary carries of its target. `brink build` assembles it, and the binary loads it. */
#ifndef BRINK_ENGINE_PAYLOAD_H
#define BRINK_ENGINE_PAYLOAD_H

/* The label is these strings, each with its terminating zero. The opening is a case that passes, if any does.
 */
enum { LABEL_TARGET, LABEL_DEVICE, LABEL_ARCH, LABEL_SOURCE, LABEL_HEADING, LABEL_OPENING, LABEL_COUNT };

extern const char payload_label[], payload_module[], payload_end[];

#endif
