// SPDX-License-Identifier: GPL-2.0-only
#include "relay_reader.h"

namespace outrider {
namespace replica {

namespace {

constexpr size_t kLargestEvent = size_t{16} << 20, kCacheSize = size_t{64} << 10;

}  // namespace

Position RelayNames::position_in(const char *file, my_off_t offset) {
  const char *extension = file ? strrchr(file, '.') : nullptr;
  const uint64_t number = extension ? strtoull(extension + 1, nullptr, 10) : 0;
  return number && number < ~Position{0} / kFileSpan && offset < kFileSpan
             ? number * kFileSpan + offset
             : 0;
}

std::string RelayNames::file_of(Position position) const {
  char extension[24];
  snprintf(extension, sizeof extension, ".%06llu", ulonglong{position / kFileSpan});
  return m_stem + extension;
}

void RelayReader::seek(Position position) {
  if (RelayNames::start_of_file(position) != RelayNames::start_of_file(m_position))
    close();
  m_position = position;
}

void RelayReader::close() {
  m_event.free();
  if (m_file < 0) return;
  end_io_cache(&m_cache);
  my_close(m_file, MYF(0));
  m_file = -1;
}

bool RelayReader::open() {
  m_file = my_open(m_names.file_of(m_position).c_str(), O_RDONLY | O_CLOEXEC, MYF(0));
  if (m_file < 0) return false;
  // Otherwise a file that is still short would get a small buffer for good.
  if (init_io_cache(&m_cache, m_file, kCacheSize, READ_CACHE, 0, false,
                    MYF(MY_DONT_CHECK_FILESIZE))) {
    my_close(m_file, MYF(0));
    m_file = -1;
    return false;
  }
  m_cache.end_of_file = 0;
  m_format.reset(new Format_description_log_event(BINLOG_VERSION));
  // An encrypted file says so in its second event.
  my_off_t end = BIN_LOG_HEADER_SIZE;
  const bool has_two = read_at(end, end) && read_at(end, end);
  const auto *bytes = reinterpret_cast<const uchar *>(m_event.ptr());
  bool is_readable = has_two;
  if (has_two && m_event.length() && bytes[EVENT_TYPE_OFFSET] == START_ENCRYPTION_EVENT) {
    const char *error = nullptr;
    const std::unique_ptr<Log_event> start(Log_event::read_log_event(
        bytes, m_event.length(), &error, m_format.get(), false));
    is_readable = start && !m_format->start_decryption(
                               static_cast<Start_encryption_log_event *>(start.get()));
    m_position =
        std::max<Position>(m_position, RelayNames::start_of_file(m_position) + end);
  }
  if (!is_readable) close();
  return is_readable;
}

bool RelayReader::read_at(my_off_t offset, my_off_t &end) {
  const auto is_written = [&](my_off_t until) {
    MY_STAT facts{};
    if (until > m_cache.end_of_file && !my_fstat(m_file, &facts, MYF(0)))
      m_cache.end_of_file = facts.st_size;
    return until <= m_cache.end_of_file;
  };
  uchar header[LOG_EVENT_MINIMAL_HEADER_LEN];
  if (!is_written(offset + sizeof header)) return false;
  my_b_seek(&m_cache, offset);
  if (my_b_read(&m_cache, header, sizeof header)) return false;
  // The length is not encrypted.
  const size_t length = uint4korr(header + EVENT_LEN_OFFSET);
  if (length < sizeof header || !is_written(offset + length)) return false;
  m_event.length(0);
  end = offset + length;
  if (length > kLargestEvent) return true;
  my_b_seek(&m_cache, offset);
  if (Log_event::read_log_event(&m_cache, &m_event, m_format.get(),
                                BINLOG_CHECKSUM_ALG_OFF))
    return false;
  // Whether the primary adds checksums was said at some earlier place in the file.
  const auto *bytes = reinterpret_cast<const uchar *>(m_event.ptr());
  const size_t body = length - BINLOG_CHECKSUM_LEN;
  if (my_checksum(0, bytes, body) == uint4korr(bytes + body)) m_event.length(body);
  return true;
}

bool RelayReader::next() {
  for (;;) {
    if (m_file < 0 && !open()) return false;
    const my_off_t offset = RelayNames::offset_of(m_position);
    my_off_t end = 0;
    if (read_at(offset, end)) {
      m_position += end - offset;
      return true;
    }
    // A file ends with a Rotate or a Stop, so nothing of use is missed if it grows now.
    const Position following = RelayNames::start_of_next_file(m_position);
    if (offset != m_cache.end_of_file || access(m_names.file_of(following).c_str(), F_OK))
      return false;
    seek(following + BIN_LOG_HEADER_SIZE);
  }
}

}  // namespace replica
}  // namespace outrider
