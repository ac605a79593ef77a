/* Keeps a program that brink runs, and all that it starts, from outliving brink. */
#ifndef BRINK_BASE_GROUP_H
#define BRINK_BASE_GROUP_H

/* A child set-up function for g_spawn, whose data is GINT_TO_POINTER(getpid()). The program runs in a group
 * of its own, below the spawned process. That one leads the group, exits as the program does, and kills the
 * group if brink dies first. */
void group_guard(void *parent);

#endif
