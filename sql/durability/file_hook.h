// SPDX-License-Identifier: GPL-2.0-only
/* How mysys, which is C and is also linked into the clients, tells the server of each
name that it changes. A call with MY_SYNC_DIR has synced its folder, and says nothing. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

struct st_file_watcher {
  void (*created)(const char *name);
  void (*removed)(const char *name);
  /** Anything but 0 refuses the rename, and errno says why. */
  int (*before_rename)(const char *from, const char *to);
  void (*renamed)(const char *from, const char *to);
  void (*folder_created)(const char *name);
};

/** Null outside the server. */
extern const struct st_file_watcher *my_file_watcher;

#ifdef __cplusplus
}
#endif
