// SPDX-License-Identifier: GPL-2.0-only
/* A disk with a chosen latency and parallelism: one file, "disk", served from memory
through FUSE, to put a loop device and a real file system on.

One thread answers from a timer queue, so any number of requests wait at once. */
#define FUSE_USE_VERSION 35
#include <fuse_lowlevel.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <queue>
#include <vector>

namespace {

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

  bool operator>(const Reply &other) const { return due > other.due; }
};

template <class T>
using Earliest = std::priority_queue<T, std::vector<T>, std::greater<T>>;

struct Disk {
  char *image = nullptr;
  size_t size = 0;
  Micros latency[3]{};
  /** When each of the requests that the device serves at once ends. */
  Earliest<Clock::time_point> channels;
  /** Bounded by max_background. */
  Earliest<Reply> replies;

  void schedule(fuse_req_t request, Reply::Kind kind, size_t offset, size_t length) {
    const Clock::time_point due = std::max(Clock::now(), channels.top()) + latency[kind];
    channels.pop();
    channels.push(due);
    replies.push({due, request, kind, offset, length});
  }

  void send_due_replies() {
    for (; !replies.empty() && replies.top().due <= Clock::now(); replies.pop()) {
      const Reply &reply = replies.top();
      if (reply.kind == Reply::kRead)
        fuse_reply_buf(reply.request, image + reply.offset, reply.length);
      else if (reply.kind == Reply::kWrite)
        fuse_reply_write(reply.request, reply.length);
      else
        fuse_reply_err(reply.request, 0);
    }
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
    disk.schedule(request, Reply::kRead, start, std::min(length, disk.size - start));
  };
  ops.write = [](fuse_req_t request, fuse_ino_t, const char *data, size_t length,
                 off_t offset, fuse_file_info *) {
    Disk &disk = disk_of(request);
    if (!disk.holds(offset, length)) {
      fuse_reply_err(request, ENOSPC);
      return;
    }
    memcpy(disk.image + offset, data, length);
    disk.schedule(request, Reply::kWrite, offset, length);
  };
  ops.fsync = [](fuse_req_t request, fuse_ino_t, int, fuse_file_info *) {
    disk_of(request).schedule(request, Reply::kFlush, 0, 0);
  };
  return ops;
}

void serve(fuse_session *session, Disk &disk) {
  fuse_buf buffer{};
  pollfd requests{fuse_session_fd(session), POLLIN, 0};
  while (!fuse_session_exited(session)) {
    disk.send_due_replies();
    timespec timeout{1, 0};
    if (!disk.replies.empty()) {
      const std::chrono::nanoseconds left = disk.replies.top().due - Clock::now();
      timeout = {0, std::clamp<long>(left.count(), 0, 999999999)};
    }
    if (ppoll(&requests, 1, &timeout, nullptr) <= 0) continue;
    const int received = fuse_session_receive_buf(session, &buffer);
    if (received == -EINTR || received == -EAGAIN) continue;
    if (received <= 0) break;
    fuse_session_process_buf(session, &buffer);
  }
  free(buffer.mem);
}

bool parse(const char *text, size_t &value) {
  char *end = nullptr;
  errno = 0;
  value = strtoull(text, &end, 10);
  return *text >= '0' && *text <= '9' && !*end && !errno;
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

  Disk disk;
  disk.size = numbers[0] << 20;
  for (int kind = 0; kind < 3; kind++) disk.latency[kind] = Micros(numbers[kind + 1]);
  for (size_t i = 0; i < numbers[4]; i++) disk.channels.emplace();
  void *image = mmap(nullptr, disk.size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (image == MAP_FAILED) {
    perror("simdisk: cannot allocate the image");
    return 1;
  }
  disk.image = static_cast<char *>(image);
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
