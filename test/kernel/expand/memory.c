// Memory and string routines of variable or large size pass the verifier.
//
// RUN: difftest compare %s --kernel 6.12,6.1 --cpu v1,v3

#include "Inputs/program.h"

struct page {
  u8 bytes[3000];
} original = {{[0] = 1, [2999] = 77}}, duplicate;
char path[20] = "/usr/lib/bpf", directory[20] = "/usr/local", scratch[20];

TEST(assign_large_struct) {
  duplicate = original;
  BARRIER();
  return duplicate.bytes[0] * 100 + duplicate.bytes[2999];
}

TEST(fill_large_struct) {
  __builtin_memset(&duplicate, data[5], sizeof duplicate);
  BARRIER();
  return duplicate.bytes[0] + duplicate.bytes[2999];
}

TEST(copy_from_packet) {
  u8 copy[40] = {};
  u32 length = data[33];
  if (length > sizeof copy)
    return 0;
  __builtin_memcpy(copy, data + 2, length);
  return copy[32] * 100 + copy[33];
}

// Only the caller knows the bound.
static NOINLINE void move(char *to, const char *from, u64 length) {
  __builtin_memmove(to, from, length);
}
char letters[16] = "abcdefghijklmno";
TEST(move_either_way) {
  move(letters + 1, letters, data[7] & 15);
  move(letters + 8, letters + 9, data[3] & 7);
  return letters[7] * 1000 + letters[9];
}

TEST(compare_prefix) {
  u32 length = data[7];
  if (length > sizeof path)
    return 0;
  return (__builtin_memcmp(path, directory, length) < 0) * 10 +
         !__builtin_memcmp(path, directory, data[6] & 15);
}

TEST(compare_large) {
  return __builtin_memcmp(&original, original.bytes + 1, 2000) > 0;
}

TEST(measure) {
  char line[24];
  __builtin_memcpy(line, data + 40, sizeof line);
  line[23] = data[0];
  return line[__builtin_strlen(line)] + __builtin_strlen(line) * 10000 +
         __builtin_strlen(path) * 100 + __builtin_strlen(path + (data[5] & 7));
}

TEST(compare_strings) {
  return (__builtin_strcmp(path, directory) < 0) * 100 +
         !__builtin_strcmp(directory, "/usr/local") * 10 +
         !__builtin_strncmp(path, directory, data[6]);
}

TEST(search_string) {
  char *first = __builtin_strchr(path, 'b'),
       *last = __builtin_strrchr(path, '/');
  return first && last ? first[0] + last[0] * 256 : 0;
}

TEST(search_packet) {
  const u8 *found = __builtin_memchr(data, 50, 63);
  return found ? found[1] : 0;
}

TEST(copy_strings) {
  __builtin_strcpy(scratch, path);
  int before = scratch[11];
  __builtin_strncpy(scratch, directory, sizeof scratch);
  return before * 1000 + scratch[9] + scratch[11];
}
