// SPDX-License-Identifier: GPL-2.0-only
/* A disk with a chosen latency and parallelism: one file, "disk", served from memory
through FUSE, to put a loop device and a real file system on.

One thread answers from a timer queue, so any number of requests wait at once.

With a flush latency of 0 a write is durable when it completes. Otherwise it is durable
when a flush that began after its completion completes.

Standard input takes one command at a time, and each is answered with a line:
  hold      take requests but complete none, so that several disks can fail at one moment
  cut SEED  lose power: answers how many blocks went back, and fails all I/O
  restore   serve again, with no latency: mounting XFS takes hundreds of reads in a row
  pace      serve with the latency again */
#define FUSE_USE_VERSION 35
#include <fuse_lowlevel.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <queue>
#include <vector>

#include "image.h"

namespace {

using simdisk::Image;
using Clock = std::chrono::steady_clock;
using Micros = std::chrono::microseconds;

constexpr fuse_ino_t kDiskInode = 2;
constexpr double kCacheSeconds = 3600;

struct Reply {
  enum Kind { kRead, kWrite, kFlush };

  Clock::time_point due;
  fuse_req_t request;
  Kind kind;
  size_t offset;
  size_t length;
  /** The end of this write, or of the writes that this flush covers. */
  Image::Mark mark;

  bool operator>(const Reply &other) const { return due > other.due; }
};

template <class T>
using Earliest = std::priority_queue<T, std::vector<T>, std::greater<T>>;

struct Disk {
  enum State { kServing, kRestoring, kHeld, kPowerless };

  Disk(char *bytes, size_t length) : image(bytes), size(length) {}

  Image image;
  size_t size;
  State state = kServing;
  /** Writes take equally long, so they complete in order. */
  Image::Mark completed = 0;
  Micros latency[3]{};
  /** When each of the requests that the device serves at once ends. */
  Earliest<Clock::time_point> channels;
  /** Bounded by max_background. */
  Earliest<Reply> replies;

  void schedule(fuse_req_t request, Reply::Kind kind, size_t offset, size_t length,
                Image::Mark mark) {
    if (state == kPowerless) {
      fuse_reply_err(request, EIO);
      return;
    }
    const Micros delay = state == kRestoring ? Micros(0) : latency[kind];
    const Clock::time_point due = std::max(Clock::now(), channels.top()) + delay;
    channels.pop();
    channels.push(due);
    replies.push({due, request, kind, offset, length, mark});
  }

  void send_due_replies() {
    for (; !replies.empty() && replies.top().due <= Clock::now(); replies.pop()) {
      const Reply &reply = replies.top();
      if (reply.kind == Reply::kRead) {
        fuse_reply_buf(reply.request, image.at(reply.offset), reply.length);
      } else if (reply.kind == Reply::kWrite) {
        completed = std::max(completed, reply.mark);
        if (latency[Reply::kFlush] == Micros(0)) image.make_durable(completed);
        fuse_reply_write(reply.request, reply.length);
      } else {
        image.make_durable(reply.mark);
        fuse_reply_err(reply.request, 0);
      }
    }
  }

  size_t cut_power(uint64_t seed) {
    state = kPowerless;
    for (; !replies.empty(); replies.pop()) fuse_reply_err(replies.top().request, EIO);
    return image.lose_power(seed);
  }

  bool holds(off_t offset, size_t length) const {
    return offset >= 0 && length <= size && static_cast<size_t>(offset) <= size - length;
  }
};

Disk &disk_of(fuse_req_t request) {
  return *static_cast<Disk *>(fuse_req_userdata(request));
}

struct stat attributes(fuse_req_t request, fuse_ino_t inode) {
  struct stat result {};
  result.st_ino = inode;
  result.st_nlink = 1;
  result.st_mode = inode == kDiskInode ? S_IFREG | 0600 : S_IFDIR | 0700;
  result.st_size = inode == kDiskInode ? static_cast<off_t>(disk_of(request).size) : 0;
  return result;
}

fuse_lowlevel_ops operations() {
  fuse_lowlevel_ops ops{};
  ops.init = [](void *, fuse_conn_info *connection) {
    connection->max_background = 4096;
    connection->congestion_threshold = 4096;
    connection->want &= ~FUSE_CAP_SPLICE_READ;
  };
  ops.lookup = [](fuse_req_t request, fuse_ino_t, const char *name) {
    const fuse_entry_param entry{kDiskInode, 0, attributes(request, kDiskInode),
                                 kCacheSeconds, kCacheSeconds};
    strcmp(name, "disk") == 0 ? fuse_reply_entry(request, &entry)
                              : fuse_reply_err(request, ENOENT);
  };
  ops.getattr = [](fuse_req_t request, fuse_ino_t inode, fuse_file_info *) {
    const struct stat result = attributes(request, inode);
    fuse_reply_attr(request, &result, kCacheSeconds);
  };
  ops.read = [](fuse_req_t request, fuse_ino_t, size_t length, off_t offset,
                fuse_file_info *) {
    Disk &disk = disk_of(request);
    const size_t start = std::min(static_cast<size_t>(offset), disk.size);
    disk.schedule(request, Reply::kRead, start, std::min(length, disk.size - start), 0);
  };
  ops.write = [](fuse_req_t request, fuse_ino_t, const char *data, size_t length,
                 off_t offset, fuse_file_info *) {
    Disk &disk = disk_of(request);
    if (!disk.holds(offset, length)) {
      fuse_reply_err(request, ENOSPC);
      return;
    }
    const Image::Mark mark =
        disk.state == Disk::kPowerless ? 0 : disk.image.write(offset, data, length);
    disk.schedule(request, Reply::kWrite, offset, length, mark);
  };
  ops.fsync = [](fuse_req_t request, fuse_ino_t, int, fuse_file_info *) {
    Disk &disk = disk_of(request);
    disk.schedule(request, Reply::kFlush, 0, 0, disk.completed);
  };
  return ops;
}

bool parse(const char *text, size_t &value) {
  char *end = nullptr;
  errno = 0;
  value = strtoull(text, &end, 10);
  return *text >= '0' && *text <= '9' && !*end && !errno;
}

/** @return false at the end of the input */
bool obey_command(Disk &disk) {
  char line[64] = {};
  if (read(STDIN_FILENO, line, sizeof line - 1) <= 0) {
    // Nobody is left to end a hold, and held requests cannot be killed.
    if (disk.state == Disk::kHeld) disk.state = Disk::kServing;
    return false;
  }
  line[strcspn(line, "\n")] = '\0';
  size_t seed = 0;
  if (strcmp(line, "hold") == 0 && disk.state == Disk::kServing) {
    disk.state = Disk::kHeld;
    puts("0");
  } else if (strncmp(line, "cut ", 4) == 0 && parse(line + 4, seed)) {
    printf("%zu\n", disk.cut_power(seed));
  } else if (strcmp(line, "restore") == 0 && disk.state == Disk::kPowerless) {
    disk.state = Disk::kRestoring;
    puts("0");
  } else if (strcmp(line, "pace") == 0 && disk.state == Disk::kRestoring) {
    disk.state = Disk::kServing;
    puts("0");
  } else {
    puts("refused");
  }
  fflush(stdout);
  return true;
}

void serve(fuse_session *session, Disk &disk) {
  fuse_buf buffer{};
  pollfd inputs[] = {{STDIN_FILENO, POLLIN, 0}, {fuse_session_fd(session), POLLIN, 0}};
  pollfd &commands = inputs[0];
  while (!fuse_session_exited(session)) {
    const bool held = disk.state == Disk::kHeld;
    if (!held) disk.send_due_replies();
    timespec timeout{1, 0};
    if (!held && !disk.replies.empty()) {
      const std::chrono::nanoseconds left = disk.replies.top().due - Clock::now();
      timeout = {0, std::clamp<long>(left.count(), 0, 999999999)};
    }
    if (ppoll(inputs, 2, &timeout, nullptr) <= 0) continue;
    if (commands.revents) {
      if (!obey_command(disk)) commands.fd = -1;
      continue;
    }
    const int received = fuse_session_receive_buf(session, &buffer);
    if (received == -EINTR || received == -EAGAIN) continue;
    if (received <= 0) break;
    fuse_session_process_buf(session, &buffer);
  }
  free(buffer.mem);
}

}  // namespace

int main(int argc, char **argv) {
  size_t numbers[5];
  bool valid = argc == 7;
  for (int i = 0; valid && i < 5; i++) valid = parse(argv[i + 2], numbers[i]);
  if (!valid || !numbers[4] || numbers[4] > 4096) {
    fputs("usage: simdisk MOUNT_POINT MIB READ_US WRITE_US FLUSH_US AT_ONCE\n", stderr);
    return 2;
  }

  const size_t size = numbers[0] << 20;
  void *image = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (image == MAP_FAILED) {
    perror("simdisk: cannot allocate the image");
    return 1;
  }
  Disk disk(static_cast<char *>(image), size);
  for (int kind = 0; kind < 3; kind++) disk.latency[kind] = Micros(numbers[kind + 1]);
  for (size_t i = 0; i < numbers[4]; i++) disk.channels.emplace();
  // The default slack of 50 microseconds would add to every latency.
  prctl(PR_SET_TIMERSLACK, 1000);

  fuse_args arguments = FUSE_ARGS_INIT(1, argv);
  const fuse_lowlevel_ops ops = operations();
  fuse_session *session = fuse_session_new(&arguments, &ops, sizeof ops, &disk);
  if (!session || fuse_set_signal_handlers(session) ||
      fuse_session_mount(session, argv[1]))
    return 1;
  serve(session, disk);
  fuse_session_unmount(session);
  fuse_session_destroy(session);
  return 0;
}
