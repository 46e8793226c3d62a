# Sets ARCHIVE_LIBRARIES. Debian's shared libarchive loads libxml2, ICU and libstdc++ for formats that
# we do not read: they slow every start, and add 35 MB and a newer glibc to the tarball.
option(MSPROF_PARSE_STATIC_LIBARCHIVE "Link only the readers of libarchive, where that can be done" ON)

pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
set(ARCHIVE_LIBRARIES PkgConfig::libarchive)
set(ARCHIVE_IS_STATIC OFF)

# A libarchive that was built with another library for ciphers needs others than these.
if(MSPROF_PARSE_STATIC_LIBARCHIVE AND nettle IN_LIST libarchive_STATIC_LIBRARIES)
  set(parts "")
  foreach(name libarchive.a lzma zstd bz2 nettle z)
    find_library(ARCHIVE_PART_${name} ${name})
    list(APPEND parts ${ARCHIVE_PART_${name}})
  endforeach()
  if(NOT parts MATCHES NOTFOUND)
    set(ARCHIVE_LIBRARIES ${parts} -Wl,--exclude-libs,libarchive.a)
    set(ARCHIVE_IS_STATIC ON)
  endif()
endif()
