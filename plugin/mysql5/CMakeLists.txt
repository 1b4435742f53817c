# SPDX-License-Identifier: GPL-2.0-only
include_directories(${CMAKE_SOURCE_DIR}/sql ${SSL_INCLUDE_DIRS})
MYSQL_ADD_PLUGIN(max_execution max_execution_time.cc MANDATORY RECOMPILE_FOR_EMBEDDED)
MYSQL_ADD_PLUGIN(auth_sha256 sha256_password.cc sha256_crypt.cc rsa_keys.cc
                 STATIC_ONLY DEFAULT NOT_EMBEDDED LINK_LIBRARIES ${SSL_LIBRARIES})
