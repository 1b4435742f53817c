// SPDX-License-Identifier: GPL-2.0-only
// AES_ENCRYPT and AES_DECRYPT with block_encryption_mode and an initialization vector.
#pragma once

class Create_func;
struct st_mysql_const_lex_string;

namespace outrider {
namespace mysql5 {

/** @return the builder for the name, or null if stock's will do */
Create_func *aes_builder(const st_mysql_const_lex_string &name);

}  // namespace mysql5
}  // namespace outrider
