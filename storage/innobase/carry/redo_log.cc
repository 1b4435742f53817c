// SPDX-License-Identifier: GPL-2.0-only
#include "redo_log.h"

#include "buf0flu.h"
#include "log0log.h"
#include "log0recv.h"
#include "mtr0log.h"
#include "srv0srv.h"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string>
#include <thread>

#include "../upstream_innodb.h"
#include "binlog/carry/format/record.h"

namespace outrider {
namespace carry {

namespace {

/** The OPTION subtype. Stock knows only 0, and skips the others. */
constexpr byte kSubtype = 0x4F;
/** Stock prints it when it refuses, and then advises to force recovery. "#sql" keeps
 * mariabackup from warning. */
const char kFileName[] =
    "./RECOVER_WITH_OUTRIDER/#sql-DO_NOT_FORCE_RECOVERY_IT_LOSES_COMMITS.ibd";

void log_record(mtr_t &mtr, byte type, const std::string &body) {
  byte place[6];
  byte *place_end = mlog_encode_varint(place, kSpaceId);
  *place_end++ = 0;
  const size_t length = size_t(place_end - place) + body.size();

  byte record[3 + sizeof place + 1 + Record::kHeaderBytes + Record::kMostBytes];
  byte *end = record;
  if (length < 16) {
    *end++ = byte(type | length);
  } else {
    // The long form counts its own one or two bytes, less 15.
    *end++ = type;
    end = mlog_encode_varint(end, length - 14 + (length - 14 >= MIN_2BYTE));
  }
  end = std::copy(body.begin(), body.end(), std::copy(place, place_end, end));
  mtr.log_whole_record(record, uint32_t(end - record));
}

/** No record of ours ends later. */
std::atomic<lsn_t> records_end;

void note_record(lsn_t end) {
  for (lsn_t known = records_end; known < end;)
    records_end.compare_exchange_weak(known, end);
}

class InnodbRedoLog final : public RedoLog {
 public:
  bool is_durable() const override {
    return srv_flush_log_at_trx_commit == 1 && !upstream::never_syncs() &&
           !log_sys.is_mmap();
  }

  void make_room() override { log_free_check(); }

  uint64_t append(const Record &whole) override {
    upstream::MiniTransaction mtr;
    mtr.start();
    log_record(mtr, FILE_MODIFY, kFileName);
    // Stock misses a file only if it has kept a record for it, and it keeps this kind.
    if (whole.length) log_record(mtr, OPTION, std::string(5, char(OPT_PAGE_CHECKSUM)));

    std::string body;
    for (size_t done = 0; !done || done < whole.length; done += Record::kMostBytes) {
      const Record piece{whole.log, whole.synced_end, whole.offset + done,
                         whole.bytes + done,
                         std::min(whole.length - done, size_t{Record::kMostBytes})};
      body.assign(1, char(kSubtype));
      piece.append_to(body);
      log_record(mtr, OPTION, body);
    }
    mtr.commit();
    note_record(mtr.commit_lsn());
    return mtr.commit_lsn();
  }

  uint64_t synced_lsn() const override { return log_sys.get_flushed_lsn(); }

  void sync(uint64_t lsn) override { log_write_up_to(lsn, true); }

  void write(uint64_t lsn) override { log_write_up_to(lsn, false); }

  bool shares_volume_with(int file) const override {
    struct stat ours, theirs;
    return !stat(get_log_file_path().c_str(), &ours) && !fstat(file, &theirs) &&
           ours.st_dev == theirs.st_dev;
  }

  bool leave_records_behind() override {
    // log_make_checkpoint() waits for an empty log, which a busy server never has.
    const lsn_t end = records_end;
    const THD *const thd = current_thd;
    while (log_sys.last_checkpoint_lsn < end) {
      if (thd && thd_kill_level(thd)) return false;
      buf_flush_ahead(end, true);
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return true;
  }
};

}  // namespace

void recover_record(lsn_t lsn, byte type, const byte *body, size_t size) {
  // Unlike the server, mariabackup restores no binary log.
  if (srv_operation == SRV_OPERATION_NORMAL && (type & 0xf0) == OPTION && size &&
      *body == kSubtype) {
    collect(lsn, body + 1, size - 1);
    note_record(lsn);
  }
}

void after_redo_scan() {
  if (srv_operation != SRV_OPERATION_NORMAL ||
      srv_force_recovery >= SRV_FORCE_NO_LOG_REDO)
    return;
  // After a killed process, what recovery has read may be in the page cache alone.
  if (recv_needed_recovery && log_sys.is_opened()) log_sys.log.flush();
  replay();
}

void offer_redo_log() {
  static InnodbRedoLog instance;
  if (high_level_read_only) return;
  redo_log = &instance;
  after_replay();
}

}  // namespace carry
}  // namespace outrider
