// SPDX-License-Identifier: GPL-2.0-only
#include "lookahead/partitions.h"

#include <atomic>

#include "changes.h"
#include "keyless_rows.h"
#include "silence.h"

namespace outrider {
namespace replica {

namespace {

/** Bounds the memory. The rest of a larger event is left to upstream's scan. */
constexpr size_t kMostRows = 100000;

std::atomic<size_t> found_by_hash;

/** Otherwise a comparison depends on what earlier images have left in the row buffer. */
bool has_all_stored(const TABLE &table, const MY_BITMAP &columns) {
  return columns.n_bits == table.s->fields &&
         std::all_of(table.field, table.field + table.s->fields, [&](const Field *field) {
           return !field->stored_in_db() || bitmap_is_set(&columns, field->field_index);
         });
}

/** Of the exact bytes, as rows are compared. A field's own hash is by collation. */
uint64_t hash_of(const TABLE &table) {
  uint64_t hash = 0;
  String buffer;
  for (uint i = 0; i < table.s->fields; i++) {
    Field &field = *table.field[i];
    if (field.vcol_info || field.is_null()) continue;
    const bool has_length =
        (field.flags & BLOB_FLAG) || field.real_type() == MYSQL_TYPE_VARCHAR;
    const String *text = has_length ? field.val_str(&buffer) : nullptr;
    const uint32 sum = text ? my_crc32c(i, text->ptr(), text->length())
                            : my_crc32c(i, field.ptr, field.pack_length());
    const uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;
    hash = (hash + sum + 1) * kOddMultiplier;
  }
  return hash;
}

}  // namespace

__thread KeylessRows *KeylessRows::of_thread;

size_t rows_found_by_hash() { return found_by_hash.load(std::memory_order_relaxed); }

bool KeylessRows::wants_survey(TABLE &table, const MY_BITMAP &columns) {
  const bool is_first_row = !m_is_decided;
  m_is_decided = true;
  return is_first_row && table.s->primary_key == MAX_KEY && !table.versioned() &&
         has_all_stored(table, columns) && Partitions(*table.file).first() &&
         changes_engine->is_enabled();
}

void KeylessRows::survey(TABLE &table, bool is_update,
                         const std::function<bool(bool)> &next_image) {
  // A search for a row that the event itself makes would lock the whole table.
  std::unordered_map<uint64_t, size_t> missing, made;
  size_t rows = 0;
  {
    // Each image is unpacked again in its turn, and then has its warnings.
    const Silence silence(table.in_use);
    m_is_reading_ahead = true;
    for (; rows < kMostRows && next_image(false); rows++) {
      const uint64_t hash = hash_of(table);
      const auto earlier = made.find(hash);
      if (earlier == made.end())
        missing[hash]++;
      else if (!--earlier->second)
        made.erase(earlier);
      if (!is_update) continue;
      if (!next_image(true)) break;
      m_new_hashes.push_back(hash_of(table));
      made[m_new_hashes.back()]++;
    }
    m_is_reading_ahead = false;
  }
  if (rows > 1) m_error = scan(table, missing);
}

int KeylessRows::scan(TABLE &table, std::unordered_map<uint64_t, size_t> &missing) {
  handler &file = *table.file;
  int error = file.ha_rnd_init_with_error(true);
  if (error) return error;
  while (!missing.empty() && !(error = file.ha_rnd_next(table.record[0]))) {
    const auto wanted = missing.find(hash_of(table));
    if (wanted == missing.end()) continue;
    file.position(table.record[0]);
    m_positions[wanted->first].emplace(reinterpret_cast<char *>(file.ref),
                                       file.ref_length);
    if (!--wanted->second) missing.erase(wanted);
  }
  if (error == HA_ERR_END_OF_FILE) error = 0;
  if (error) file.print_error(error, MYF(0));
  file.ha_rnd_end();
  return error;
}

bool KeylessRows::find(TABLE &table, const std::function<bool()> &differs, int &error) {
  const size_t row = m_rows_begun++;
  error = m_error;
  m_error = 0;
  if (error) return true;
  const auto same_hash =
      m_positions.empty() ? m_positions.end() : m_positions.find(hash_of(table));
  if (same_hash == m_positions.end()) return false;
  handler &file = *table.file;
  if ((error = file.ha_rnd_init_with_error(false))) return true;
  std::set<std::string> &positions = same_hash->second;
  for (auto position = positions.begin(); position != positions.end(); ++position) {
    std::string place = *position;
    error = file.ha_rnd_pos(table.record[0], reinterpret_cast<uchar *>(&place[0]));
    if (error == HA_ERR_KEY_NOT_FOUND || (!error && differs())) continue;
    if (error) {
      file.print_error(error, MYF(0));
      file.ha_rnd_end();
      return true;
    }
    positions.erase(position);
    if (row < m_new_hashes.size()) m_positions[m_new_hashes[row]].insert(place);
    found_by_hash.fetch_add(1, std::memory_order_relaxed);
    return true;
  }
  file.ha_rnd_end();
  error = 0;
  return false;
}

}  // namespace replica
}  // namespace outrider
