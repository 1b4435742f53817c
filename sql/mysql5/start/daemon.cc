// SPDX-License-Identifier: GPL-2.0-only
#include "daemon.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "mysql5/files.h"

namespace outrider {
namespace mysql5 {

static int ready_pipe = -1;

void daemonize() {
  int ends[2];
  const pid_t server = pipe2(ends, O_CLOEXEC) ? -1 : fork();
  if (server < 0) fail("start", "the daemon");
  if (!server) {
    close(ends[0]);
    ready_pipe = ends[1];
    setsid();
    return;
  }
  close(ends[1]);
  char ready;
  ssize_t length;
  while ((length = read(ends[0], &ready, 1)) < 0 && errno == EINTR) {
  }
  if (length == 1) _exit(0);
  waitpid(server, nullptr, 0);
  fputs("The server did not start. The reason is above, or in its error log.\n", stderr);
  _exit(1);
}

void report_ready() {
  if (ready_pipe < 0) return;
  if (write(ready_pipe, "", 1) != 1) perror("Cannot tell the starting process");
  close(ready_pipe);
  ready_pipe = -1;
}

}  // namespace mysql5
}  // namespace outrider
