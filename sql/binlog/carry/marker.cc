// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "mysqld.h"

#include "marker.h"

#include <my_rnd.h>
#include <my_crypt.h>

#include "binlog/full_disk.h"
#include "binlog/log_files.h"
#include "format/record.h"

namespace outrider {
namespace carry {

namespace {
constexpr size_t kMostTextBytes = 256;
}

std::string Marker::path() { return binlog::file_beside_logs(".carried"); }

Marker Marker::read() {
  Marker marker;
  const int file = open(path().c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0 && errno == ENOENT) return marker;
  char text[kMostTextBytes] = {};
  if (file >= 0) {
    if (pread(file, text, sizeof text - 1, 0) < 0) text[0] = 0;
    close(file);
  }
  unsigned version = 0, carrying;
  ulonglong lineage, sequence;
  const int fields =
      sscanf(text, "version %9u lineage %16llx sequence %19llu carrying %1u", &version,
             &lineage, &sequence, &carrying);
  marker.state = version > kFormatVersion ? kNewer : kUnreadable;
  if (!version || version > kFormatVersion || fields != 4) return marker;
  // A missing or damaged key shows in the checksum of the records that need it.
  if (const char *digits = strstr(text, "key ")) {
    digits += strlen("key ");
    for (uint8_t &byte : marker.key)
      if (sscanf(digits, "%2hhx", &byte) == 1) digits += strnlen(digits, 2);
  }
  marker.state = carrying ? kCarrying : kIdle;
  marker.lineage = lineage;
  marker.sequence = sequence;
  return marker;
}

int Marker::advance(State next) {
  const bool is_new = !is_valid();
  if (is_new && my_random_bytes(reinterpret_cast<uchar *>(&lineage), sizeof lineage))
    return EIO;
  Key next_key{};
  if (next == kCarrying && my_random_bytes(next_key.data(), int(next_key.size())))
    return EIO;
  // Always of one length and within one sector, so that the overwrite is atomic.
  char text[kMostTextBytes];
  size_t length =
      snprintf(text, sizeof text,
               "version %u\nlineage %016llx\nsequence %019llu\ncarrying %d\nkey ",
               unsigned{kFormatVersion}, ulonglong{lineage}, ulonglong{sequence + 1},
               next == kCarrying);
  for (const uint8_t byte : next_key)
    length += snprintf(text + length, sizeof text - length, "%02x", byte);
  text[length++] = '\n';
  const std::string name = path();
  const File file = my_open(name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, MYF(0));
  if (file < 0) return my_errno;
  int error;
  // Even an overwrite needs space on a copy-on-write file system.
  binlog::SpaceWait wait;
  do {
    const bool failed =
        my_pwrite(file, reinterpret_cast<uchar *>(text), length, 0, MYF(MY_NABP)) ||
        my_sync(file, MYF(0)) || (is_new && my_sync_dir_by_file(name.c_str(), MYF(0)));
    error = failed ? my_errno : 0;
  } while (wait.outlasts(error));
  my_close(file, MYF(0));
  if (error) return error;
  sequence++;
  state = next;
  key = next_key;
  return 0;
}

int read_header_checksum(int file, const char *name, const Key *key, uint32_t &checksum) {
  // The magic number, and the first event's header up to its flags, which change.
  uchar header[21] = {};
  if (pread(file, header, sizeof header, 0) < 0) return errno;
  const char *base = my_basename(name);
  checksum = my_checksum(my_checksum(0, base, strlen(base)), header, sizeof header);
  if (key) checksum = my_checksum(checksum, key->data(), key->size());
  return 0;
}

}  // namespace carry
}  // namespace outrider
