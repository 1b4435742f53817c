// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "mysqld.h"

#include "marker.h"

#include <my_rnd.h>
#include <my_crypt.h>

#include "durability/log_files.h"
#include "format/record.h"

namespace outrider {
namespace carry {

std::string Marker::path() { return binlog::file_beside_logs(".carried"); }

Marker Marker::read() {
  Marker marker;
  const int file = open(path().c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0 && errno == ENOENT) return marker;
  char text[128] = {};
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
  if (version != kFormatVersion || fields != 4) return marker;
  marker.state = carrying ? kCarrying : kIdle;
  marker.lineage = lineage;
  marker.sequence = sequence;
  return marker;
}

int Marker::advance(State next) {
  const bool is_new = !is_valid();
  if (is_new && my_random_bytes(reinterpret_cast<uchar *>(&lineage), sizeof lineage))
    return EIO;
  // Always of one length and within one sector, so that the overwrite is atomic.
  char text[128];
  const int length = snprintf(
      text, sizeof text, "version %u\nlineage %016llx\nsequence %019llu\ncarrying %d\n",
      unsigned{kFormatVersion}, ulonglong{lineage}, ulonglong{sequence + 1},
      next == kCarrying);
  const std::string name = path();
  const File file = my_open(name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, MYF(0));
  if (file < 0) return my_errno;
  const bool failed =
      my_pwrite(file, reinterpret_cast<uchar *>(text), length, 0, MYF(MY_NABP)) ||
      my_sync(file, MYF(0)) || (is_new && my_sync_dir_by_file(name.c_str(), MYF(0)));
  const int error = failed ? my_errno : 0;
  my_close(file, MYF(0));
  if (error) return error;
  sequence++;
  state = next;
  return 0;
}

int read_header_checksum(int file, const char *name, uint32_t &checksum) {
  // The magic number, and the first event's header up to its flags, which change.
  uchar header[21] = {};
  if (pread(file, header, sizeof header, 0) < 0) return errno;
  const char *base = my_basename(name);
  checksum = my_checksum(my_checksum(0, base, strlen(base)), header, sizeof header);
  return 0;
}

}  // namespace carry
}  // namespace outrider
