// SPDX-License-Identifier: GPL-2.0-only
/* A 64-byte header points at the indexes, which the default row and a section of extras
follow. After the header comes the position of the form: counts, and 17 bytes a column. */
#include "frm.h"

#include <algorithm>

#include "mysql5/json/column.h"

namespace outrider {
namespace mysql5 {

namespace {

const size_t kHeaderSize = 64, kFormSize = 288, kColumnSize = 17;
const unsigned kUsesParser = 16384, kIsGenerated = 128, kGeometryType = 255;

/** @return the names of those with a full-text parser */
std::vector<std::string> read_indexes(Bytes section, size_t columns) {
  const size_t first = section.number(0, 1);
  const size_t count = first & 128 ? (first & 127) | section.number(1, 1) << 7 : first;
  section.take(6);
  std::vector<bool> uses_parser;
  for (size_t i = 0; i < count; i++) {
    const Bytes index = section.take(8);
    uses_parser.push_back(index.number(0, 2) & kUsesParser);
    for (size_t parts = index.number(4, 1); parts--;) {
      const size_t column = section.take(9).number(0, 2) & 0x3fff;
      if (!column || column > columns) throw Damaged();
    }
  }
  std::vector<std::string> names;
  if (count) section.take(1);
  for (const bool is_wanted : uses_parser) {
    const std::string name = section.take_until('\xff');
    if (is_wanted) names.push_back(name);
  }
  return names;
}

std::string take_text(Bytes &section) {
  return section.take(section.take_number(2)).text();
}

void find_tablespaces(const std::string &partitioning, std::set<std::string> *names) {
  const std::string word = " TABLESPACE = ";
  for (size_t at = 0; (at = partitioning.find(word, at)) != std::string::npos;) {
    at += word.size();
    const bool is_quoted = partitioning[at] == '`';
    at += is_quoted;
    names->insert(partitioning.substr(
        at, partitioning.find_first_of(is_quoted ? "`" : " ,)\n", at) - at));
  }
}

void read_extras(Bytes section, const std::vector<std::string> &parsed_indexes,
                 bool has_long_comment, TableFacts *facts) {
  take_text(section);
  if (section.size() > 2) facts->engine = take_text(section);
  // CHECK TABLE stamps an older file with 5.7's version, and adds none of what it lacks.
  if (!facts->is_from_mysql_57() || section.size() < 5) return;
  facts->partitioning = section.take(section.take_number(4)).text();
  find_tablespaces(facts->partitioning, &facts->tablespaces);
  section.take(std::min<size_t>(2, section.size()));
  for (const std::string &index : parsed_indexes)
    facts->parsers.push_back({index, section.take_until('\0')});
  if (has_long_comment) take_text(section);

  const size_t kFormatHeaderSize = 8;
  if (section.size() <= kFormatHeaderSize) return;
  Bytes format = section.take(section.number(0, 2)).from(kFormatHeaderSize);
  facts->tablespaces.insert(format.take_until('\0'));
  facts->tablespaces.erase("");
  // Early releases of 5.7 end sooner.
  if (section.size() >= 2) facts->compression = take_text(section);
  if (section.size() >= 2) facts->encryption = take_text(section);
}

void read_columns(Bytes form, TableFacts *facts) {
  Bytes section = form.from(kFormSize + form.number(260, 2));
  Bytes columns = section.take(form.number(258, 2) * kColumnSize);
  // Names, the values of ENUM and SET, and comments.
  for (const size_t length_at : {268, 274, 284}) section.take(form.number(length_at, 2));
  Bytes expressions = section.take(form.number(286, 2));
  while (columns.size()) {
    const Bytes column = columns.take(kColumnSize);
    const uint64_t type = column.number(13, 1);
    if (type != kGeometryType)
      facts->collations.insert(
          unsigned(column.number(11, 1) << 8 | column.number(14, 1)));
    if (!facts->is_from_mysql_57()) continue;
    if (column.number(12, 1) > form.number(270, 2)) throw Damaged();
    facts->has_json |= type == kJsonColumnType;
    if (column.number(10, 1) & kIsGenerated) {
      facts->has_generated = true;
      expressions.take(expressions.take(4).number(1, 2));
    }
  }
}

}  // namespace

TableFacts read_table_facts(Bytes file) {
  const unsigned kMagic = 0x01fe, kFormatOf41 = 9;
  if (file.number(0, 2) != kMagic) throw Damaged();
  TableFacts facts;
  facts.version = unsigned(file.number(51, 4));
  const uint64_t kMyisam = 9, kInnodb = 12, kPartitioned = 20, engine = file.number(3, 1);
  facts.is_laid_out_by_server =
      engine == kMyisam || engine == kInnodb || engine == kPartitioned;
  // The server's own reader suffices for these.
  if (file.number(2, 1) < kFormatOf41 || facts.version >= 100000) return facts;

  facts.collations.insert(unsigned(file.number(41, 1) << 8 | file.number(38, 1)));
  const Bytes form = file.from(file.number(kHeaderSize + file.number(4, 2), 4));
  read_columns(form, &facts);
  facts.collations.erase(0);

  Bytes rest = file.from(file.number(6, 2));
  const size_t short_length = file.number(14, 2);
  const std::vector<std::string> parsed_indexes =
      read_indexes(rest.take(short_length == 0xffff ? file.number(47, 4) : short_length),
                   form.number(258, 2));
  rest.take(file.number(16, 2));
  if (const size_t length = file.number(55, 4))
    read_extras(rest.take(length), parsed_indexes, form.number(46, 1) == 255, &facts);
  return facts;
}

}  // namespace mysql5
}  // namespace outrider
