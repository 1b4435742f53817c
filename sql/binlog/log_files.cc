// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "mysqld.h"

#include "log_files.h"

#include <my_crypt.h>
#include <mysql/service_encryption.h>

#include <system_error>

#include "log_event.h"
#include "rpl_constants.h"
#include "scope.h"

namespace outrider {
namespace binlog {

namespace {

class PluginCipher final : public Cipher {
 public:
  bool select_key(uint32_t version) override { return !m_crypto.init(1, version); }

  bool decrypt(const uint8_t *iv, const uint8_t *from, size_t length,
               uint8_t *to) override {
    uint written = uint(length);
    return !encryption_crypt(from, uint(length), to, &written, m_crypto.key,
                             m_crypto.key_length, iv, kIvBytes,
                             ENCRYPTION_FLAG_DECRYPT | ENCRYPTION_FLAG_NOPAD,
                             ENCRYPTION_KEY_SYSTEM_DATA, m_crypto.key_version);
  }

 private:
  Binlog_crypt_data m_crypto{};
};

}  // namespace

std::vector<std::string> listed_logs() {
  mysql_bin_log.lock_index();
  SCOPE_EXIT([] { mysql_bin_log.unlock_index(); });
  return listed_in(mysql_bin_log);
}

std::vector<std::string> listed_in(MYSQL_BIN_LOG &log, my_off_t before) {
  LOG_INFO info;
  std::vector<std::string> names;
  for (int end = log.find_log_pos(&info, nullptr, false);
       !end && info.index_file_start_offset < before;
       end = log.find_next_log(&info, false))
    names.emplace_back(info.log_file_name);
  return names;
}

std::string file_beside_logs(const char *extension) {
  char name[FN_REFLEN];
  return fn_format(name, opt_bin_logname, mysql_data_home, extension,
                   MY_UNPACK_FILENAME | MY_APPEND_EXT);
}

bool create_marker(const char *extension) {
  const std::string name = file_beside_logs(extension);
  const File file = my_open(name.c_str(), O_WRONLY | O_CREAT, MYF(0));
  const bool created = file >= 0 && !my_sync_dir_by_file(name.c_str(), MYF(0));
  if (!created)
    sql_print_warning("Cannot create '%s': %s", name.c_str(), strerror(errno));
  if (file >= 0) my_close(file, MYF(0));
  return created;
}

bool has_marker(const char *extension) {
  return !access(file_beside_logs(extension).c_str(), F_OK);
}

void remove_marker(const char *extension) {
  const std::string name = file_beside_logs(extension);
  if (!unlink(name.c_str())) my_sync_dir_by_file(name.c_str(), MYF(0));
}

TailScan scan_tail_with_keys(int file, const Visitor &visit, bool even_if_closed) {
  PluginCipher cipher;
  return scan_tail(file, &cipher, visit, even_if_closed);
}

TailScan::Verdict read_events(const std::string &name, bool even_if_closed,
                              const Visitor &visit) {
  const int file = open(name.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return TailScan::kFailed;
  const TailScan found = scan_tail_with_keys(file, visit, even_if_closed);
  close(file);
  return found.verdict;
}

std::string walk_log(const std::string &name,
                     const std::function<bool(const Event &)> &visit) try {
  const int file = open(name.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return strerror(errno);
  SCOPE_EXIT([file] { close(file); });
  EventReader reader(file);
  PluginCipher cipher;
  for (uint64_t at = BIN_LOG_HEADER_SIZE; const Event event = reader.event_at(at);) {
    const bool is_first = at == BIN_LOG_HEADER_SIZE;
    at += uint4korr(event.bytes + EVENT_LEN_OFFSET);
    if (is_first && announces_checksums(event)) reader.expect_checksums();
    if (event.type() == kStartEncryption && !reader.start_decrypting(event, cipher))
      return "its encryption key is missing";
    if (!visit(event)) break;
  }
  return "";
} catch (const std::system_error &error) {
  return error.what();
}

}  // namespace binlog
}  // namespace outrider
