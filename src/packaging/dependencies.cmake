# Gives `core` the libraries that it needs.
option(MSPROF_PARSE_XLSX "Write Excel workbooks (needs libxlsxwriter)" ON)
option(MSPROF_PARSE_STATIC_LIBARCHIVE "Link only the readers of libarchive, where that can be done" ON)

find_package(Threads REQUIRED)
target_compile_definitions(core PRIVATE $<$<BOOL:${MSPROF_PARSE_XLSX}>:MSPROF_PARSE_XLSX>)
target_link_options(core PUBLIC LINKER:--as-needed LINKER:--exclude-libs,ALL)

if(MSPROF_PARSE_RELEASE_ARCH)
  file(GLOB archives ${CMAKE_SYSROOT}/debian/lib/*.a)
  target_include_directories(core SYSTEM PUBLIC ${CMAKE_SYSROOT}/debian/include)
  target_link_libraries(core PUBLIC -Wl,--start-group ${archives} -Wl,--end-group Threads::Threads dl m)
  target_link_options(core PUBLIC LINKER:--no-undefined LINKER:--gc-sections)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libcjson yajl libutf8proc sqlite3 zlib libisal)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
if(MSPROF_PARSE_XLSX)
  find_library(XLSXWRITER_LIBRARY xlsxwriter REQUIRED)
  get_filename_component(xlsx_file ${XLSXWRITER_LIBRARY} REALPATH)
  if(xlsx_file MATCHES "^.*\\.so\\.[0-9]+") # the name that lasts through its upgrades
    target_compile_definitions(core PRIVATE MSPROF_PARSE_XLSX_FILE="${CMAKE_MATCH_0}")
    target_link_libraries(core PUBLIC ${CMAKE_DL_LIBS})
  else()
    target_link_libraries(core PUBLIC ${XLSXWRITER_LIBRARY})
  endif()
endif()

# Debian's shared libarchive loads libxml2, ICU and libstdc++ for formats that we do not read, which
# slows every start. One that was built with another library for ciphers needs others than these.
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
set(archive_libraries PkgConfig::libarchive)
if(MSPROF_PARSE_STATIC_LIBARCHIVE AND nettle IN_LIST libarchive_STATIC_LIBRARIES)
  set(parts "")
  foreach(name libarchive.a lzma zstd bz2 nettle z)
    find_library(ARCHIVE_PART_${name} ${name})
    list(APPEND parts ${ARCHIVE_PART_${name}})
  endforeach()
  if(NOT parts MATCHES NOTFOUND)
    set(archive_libraries ${parts})
  endif()
endif()

target_link_libraries(core PUBLIC
  PkgConfig::libraries ${CSV_LIBRARY} ${DEFLATE_LIBRARY} ${archive_libraries} Threads::Threads m)
