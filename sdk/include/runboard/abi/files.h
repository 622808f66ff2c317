// Log directories that are URLs: reading their files, and providing them.
#ifndef RUNBOARD_ABI_FILES_H
#define RUNBOARD_ABI_FILES_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/basics.h"

#define RUNBOARD_FILES_ID "runboard.files/1"

typedef struct runboard_file {
  runboard_str name;  // Below the URL that was listed.
  uint64_t size;
  int64_t modified_ns;  // Since 1970.
  uint64_t revision;    // Differs whenever the content does, as a hash of an ETag would.
  int32_t is_folder;
} runboard_file;

// stat() and list() answer at once, from the host's latest listing. A URL that is not in it gives RUNBOARD_NOT_FOUND.
typedef struct runboard_files {
  void* self;
  // Of a file. Leaves the name empty.
  runboard_status (*stat)(void* self, runboard_str url, runboard_file* file);
  // The files and folders right below `url`.
  runboard_status (*list)(void* self, runboard_str url,
                          runboard_status (*visit)(void* context, const runboard_file* file), void* context);
  // Reads `*size` bytes, and lowers that only if the file ends first. Blocks.
  runboard_status (*read)(void* self, runboard_str url, uint64_t offset, char* into, size_t* size,
                          runboard_error* error);
} runboard_files;

#define RUNBOARD_FILE_SYSTEM_ID "runboard.file_system/1"

// Lets a log directory be a URL. Both functions may block, but should give up once the host is stopping.
typedef struct runboard_file_system {
  void* self;
  // Every file below `url`, at any depth and in any order, and no folders. Names have "/" between their parts.
  runboard_status (*list)(void* self, runboard_str url,
                          runboard_status (*visit)(void* context, const runboard_file* file), void* context,
                          runboard_error* error);
  // As in runboard_files. It is called on several threads at once, for up to tens of MiB. Since ABI 1.1 it may
  // return RUNBOARD_DECLINED, once, with the file's real size in `*size`, if only a read could find that out.
  runboard_status (*read)(void* self, runboard_str url, uint64_t offset, char* into, size_t* size,
                          runboard_error* error);
} runboard_file_system;
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_FILES_H
