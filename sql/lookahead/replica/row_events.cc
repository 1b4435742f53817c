// SPDX-License-Identifier: GPL-2.0-only
#include "row_events.h"

#include <zlib.h>

namespace outrider {
namespace replica {

namespace {

constexpr size_t kTypeOffset = 4, kHeaderSize = 19, kTableIdSize = 6, kFlagsSize = 2;
constexpr size_t kMostColumns = 4096, kMostUncompressedBytes = size_t{16} << 20;

/** The first of each three, for an insert, an update and a delete. */
enum RowsType : uint8_t {
  kVersion1 = 23,
  kVersion2 = 30,
  kCompressed1 = 166,
  kCompressed2 = 169
};

enum ColumnType : uint8_t {
  kTiny = 1,
  kShort = 2,
  kLong = 3,
  kFloat = 4,
  kDouble = 5,
  kTimestamp = 7,
  kLongLong = 8,
  kInt24 = 9,
  kDate = 10,
  kTime = 11,
  kDateTime = 12,
  kYear = 13,
  kNewDate = 14,
  kVarChar = 15,
  kBit = 16,
  kTimestamp2 = 17,
  kDateTime2 = 18,
  kTime2 = 19,
  kCompressedBlob = 140,
  kCompressedVarChar = 141,
  kJson = 245,
  kDecimal = 246,
  kEnum = 247,
  kSet = 248,
  kBlob = 252,
  kString = 254,
  kGeometry = 255
};

bool is_among(uint8_t type, RowsType first) { return type >= first && type < first + 3; }

size_t take_count(Bytes &bytes) {
  const uint64_t first = bytes.take_number(1);
  return first < 251 ? first : bytes.take_number(first == 252 ? 2 : first == 253 ? 3 : 8);
}

std::string take_name(Bytes &bytes) {
  std::string name = bytes.take(bytes.take_number(1)).text();
  bytes.take(1);
  return name;
}

size_t metadata_size(uint8_t type) {
  switch (type) {
    case kVarChar:
    case kCompressedVarChar:
    case kBit:
    case kDecimal:
    case kEnum:
    case kSet:
    case kString:
      return 2;
    case kFloat:
    case kDouble:
    case kTimestamp2:
    case kDateTime2:
    case kTime2:
    case kBlob:
    case kCompressedBlob:
    case kJson:
    case kGeometry:
      return 1;
    default:
      return 0;
  }
}

/** Nine digits take four bytes. */
size_t decimal_size(size_t digits) { return digits / 9 * 4 + (digits % 9 + 1) / 2; }

Cell take_cell(Bytes &row, const TableMap::Column &column) {
  const auto fixed = [&](Cell::Kind kind, size_t size) {
    return Cell{kind, row.take(size).data(), size};
  };
  const auto counted = [&](Cell::Kind kind, size_t width) {
    if (width > 4) throw Damaged();
    return fixed(kind, row.take_number(width));
  };
  const size_t first = column.metadata & 0xff, second = column.metadata >> 8;
  const size_t fraction = (first + 1) / 2;
  switch (column.type) {
    case kTiny:
    case kYear:
      return fixed(Cell::kLittleEndian, 1);
    case kShort:
      return fixed(Cell::kLittleEndian, 2);
    case kInt24:
    case kDate:
    case kNewDate:
    case kTime:
      return fixed(Cell::kLittleEndian, 3);
    case kLong:
    case kTimestamp:
      return fixed(Cell::kLittleEndian, 4);
    case kLongLong:
    case kDateTime:
      return fixed(Cell::kLittleEndian, 8);
    case kFloat:
    case kDouble:
      return fixed(Cell::kBytes, first);
    case kTime2:
      return fixed(Cell::kBytes, 3 + fraction);
    case kTimestamp2:
      return fixed(Cell::kBytes, 4 + fraction);
    case kDateTime2:
      return fixed(Cell::kBytes, 5 + fraction);
    case kBit:
      return fixed(Cell::kBytes, second + (first != 0));
    case kDecimal:
      if (second > first) throw Damaged();
      return fixed(Cell::kBytes, decimal_size(first - second) + decimal_size(second));
    case kVarChar:
      return counted(Cell::kBytes, second ? 2 : 1);
    case kCompressedVarChar:
      return counted(Cell::kMissing, second ? 2 : 1);
    case kBlob:
      return counted(Cell::kBytes, first);
    case kCompressedBlob:
    case kJson:
    case kGeometry:
      return counted(Cell::kMissing, first);
    case kEnum:
    case kSet:
    case kString:
      if (first == kEnum || first == kSet) return fixed(Cell::kLittleEndian, second);
      // A length above 255 has its high bits, inverted, in those of the type.
      return counted(Cell::kBytes, (first & 0x30) == 0x30 ? 1 : 2);
    default:
      throw Damaged();
  }
}

bool is_set(const char *bits, size_t number) {
  return bits[number / 8] >> (number % 8) & 1;
}

std::string uncompressed(Bytes bytes) {
  size_t length = 0;
  for (size_t left = bytes.take_number(1) & 7; left; left--)
    length = length << 8 | bytes.take_number(1);
  if (length > kMostUncompressedBytes) throw Damaged();
  std::string rows(length, '\0');
  uLongf written = length;
  if (uncompress(reinterpret_cast<Bytef *>(&rows[0]), &written,
                 reinterpret_cast<const Bytef *>(bytes.data()), bytes.size()) != Z_OK)
    throw Damaged();
  rows.resize(written);
  return rows;
}

}  // namespace

EventKind kind_of(uint8_t event_type) {
  const uint8_t kTableMapType = 19;
  const EventKind kinds[] = {EventKind::kInsert, EventKind::kUpdate, EventKind::kDelete};
  for (const RowsType first : {kVersion1, kVersion2, kCompressed1, kCompressed2})
    if (is_among(event_type, first)) return kinds[event_type - first];
  return event_type == kTableMapType ? EventKind::kTableMap : EventKind::kOther;
}

uint64_t table_id_of(Bytes event) { return event.number(kHeaderSize, kTableIdSize); }

TableMap::TableMap(Bytes event) {
  Bytes body = event.from(kHeaderSize + kTableIdSize + kFlagsSize);
  database = take_name(body);
  table = take_name(body);
  Bytes types = body.take(take_count(body));
  if (types.size() > kMostColumns) throw Damaged();
  Bytes metadata = body.take(take_count(body));
  while (types.size()) {
    const auto type = static_cast<uint8_t>(types.take_number(1));
    columns.push_back(
        {type, static_cast<uint16_t>(metadata.take_number(metadata_size(type)))});
  }
}

RowsEvent::RowsEvent(Bytes event) : m_kind(kind_of(event.number(kTypeOffset, 1))) {
  const auto type = static_cast<uint8_t>(event.number(kTypeOffset, 1));
  Bytes body = event.from(kHeaderSize + kTableIdSize + kFlagsSize);
  // This length counts its own two bytes.
  if (is_among(type, kVersion2) || is_among(type, kCompressed2))
    body.take(body.number(0, 2));
  m_width = take_count(body);
  if (m_width > kMostColumns) throw Damaged();
  m_present = body.take((m_width + 7) / 8).text();
  if (m_kind == EventKind::kUpdate) m_present_after = body.take(m_present.size()).text();
  m_rows = type >= kCompressed1 ? uncompressed(body) : body.text();
  m_unread = Bytes(m_rows);
}

void RowsEvent::read_image(const TableMap &map, const std::string &present,
                           Image &image) {
  size_t count = 0;
  for (size_t i = 0; i < m_width; i++) count += is_set(present.data(), i);
  const Bytes nulls = m_unread.take((count + 7) / 8);
  image.assign(m_width, {Cell::kMissing, nullptr, 0});
  for (size_t i = 0, place = 0; i < m_width; i++) {
    if (!is_set(present.data(), i)) continue;
    if (is_set(nulls.data(), place++))
      image[i].kind = Cell::kNull;
    else
      image[i] = take_cell(m_unread, map.columns[i]);
  }
}

bool RowsEvent::next_row(const TableMap &map, Image &image, Image &after) {
  const size_t size = m_unread.size();
  if (!size) return false;
  if (m_width > map.columns.size()) throw Damaged();
  read_image(map, m_present, image);
  if (m_kind == EventKind::kUpdate) read_image(map, m_present_after, after);
  // An image with no columns would be read for ever.
  return m_unread.size() != size;
}

}  // namespace replica
}  // namespace outrider
