// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_sys.h>
#include <my_dir.h>

#include "files.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace outrider {
namespace mysql5 {

namespace {

class File {
 public:
  File(const std::string &path, int flags)
      : descriptor(open(path.c_str(), flags | O_CLOEXEC, 0660)) {
    if (descriptor < 0) fail("open", path);
  }
  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File() { close(descriptor); }

  size_t size() const {
    return size_t(std::max<off_t>(lseek(descriptor, 0, SEEK_END), 0));
  }

  const int descriptor;
};

}  // namespace

void fail(const std::string &action, const std::string &path) {
  throw Failure("cannot " + action + " '" + path + "': " + strerror(errno));
}

bool ends_with(const std::string &text, const std::string &ending) {
  return text.size() >= ending.size() &&
         !text.compare(text.size() - ending.size(), ending.size(), ending);
}

std::string resolve(const std::string &path, const std::string &base) {
  return !path.empty() && path[0] == '/' ? path : base + '/' + path;
}

bool exists(const std::string &path) { return !access(path.c_str(), F_OK); }

bool is_folder(const std::string &path) {
  struct stat facts;
  return !stat(path.c_str(), &facts) && S_ISDIR(facts.st_mode);
}

std::set<std::string> names_in(const std::string &folder) {
  const std::unique_ptr<MY_DIR, void (*)(MY_DIR *)> listing(
      my_dir(folder.c_str(), MYF(MY_DONT_SORT)), my_dirend);
  if (!listing) fail("list", folder);
  std::set<std::string> names;
  for (size_t i = 0; i < listing->number_of_files; i++)
    names.insert(listing->dir_entry[i].name);
  return names;
}

void make_folder(const std::string &path) {
  if (mkdir(path.c_str(), 0750)) fail("create", path);
}

std::string read_start(const std::string &path, size_t limit) {
  if (!exists(path)) return "";
  const File file(path, O_RDONLY);
  std::string content(std::min(limit, file.size()), '\0');
  const ssize_t length = pread(file.descriptor, &content[0], content.size(), 0);
  if (length < 0) fail("read", path);
  content.resize(length);
  return content;
}

void write_durably(const std::string &path, const std::string &content) {
  const std::string draft = path + ".new";
  const File file(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  errno = ENOSPC;
  if (write(file.descriptor, content.data(), content.size()) != ssize_t(content.size()) ||
      fsync(file.descriptor) || rename(draft.c_str(), path.c_str())) {
    const int cause = errno;
    unlink(draft.c_str());
    errno = cause;
    fail("write", path);
  }
  sync_path(path.substr(0, path.rfind('/') + 1) + '.');
}

void copy_file(const std::string &from, const std::string &to, size_t limit) {
  const File source(from, O_RDONLY), copy(to, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  const size_t size = source.size(), wanted = std::min(size, limit);
  for (off_t done = 0; size_t(done) < wanted;) {
    const ssize_t sent =
        sendfile(copy.descriptor, source.descriptor, &done, wanted - done);
    if (sent < 0) fail("write", to);
    if (!sent) break;
  }
  if (ftruncate(copy.descriptor, off_t(size))) fail("write", to);
}

void sync_path(const std::string &path) {
  if (fsync(File(path, O_RDONLY).descriptor)) fail("sync", path);
}

void sync_file_system(const std::string &path) {
  if (syncfs(File(path, O_RDONLY).descriptor)) fail("sync", path);
}

// Not my_rmtree(): it follows links, and a shadow's links lead to the DBA's own folders.
void remove_tree(const std::string &path) {
  const auto remove_one = [](const char *name, const struct stat *, int, FTW *) {
    remove(name);
    return 0;
  };
  nftw(path.c_str(), remove_one, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

std::string printable(const std::string &text) {
  std::string result;
  for (const char c : text) {
    char escaped[5] = {c};
    if (static_cast<unsigned char>(c) < ' ' || c == 127)
      snprintf(escaped, sizeof escaped, "\\x%02x", c);
    result += escaped;
  }
  return result;
}

}  // namespace mysql5
}  // namespace outrider
