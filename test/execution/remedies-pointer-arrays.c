// An array of pointers may not become one of offsets if its bytes are used.
//
// RUN: difftest compare %s --cpu v3 --opt O2 --endian little \
// RUN:   --cflags='-mllvm -bpf-force-remedies=10'

volatile unsigned two = 2, three = 3;
char text[16] = "abcdefghijk", *volatile chosen;

long test_low_half(void) {
  union {
    char *pointer;
    unsigned long number;
  } words[8] = {};
  words[two & 7].pointer = text + (two & 7);
  return (unsigned)words[two & 7].number - (unsigned)(unsigned long)text == 2;
}

long test_wiped_by_bytes(void) {
  char *words[8];
  volatile char *byte = (char *)words;
  for (unsigned left = sizeof(words); left; left--)
    *byte++ = 0;
  words[two & 7] = text + (two & 7);
  chosen = words[three & 7];
  return chosen == 0;
}

long test_record_wiped(void) {
  struct {
    long count;
    char *words[8];
  } record;
#pragma nounroll
  for (unsigned i = 0; i < sizeof(record); i++)
    ((volatile char *)&record)[i] = 0;
  record.words[two & 7] = text + (two & 7);
  chosen = record.words[three & 7];
  return chosen == 0;
}

// The loop starts in an array of bytes, and does not stay there.
long test_record_copied(void) {
  struct {
    char tag[8], *words[8];
  } record = {};
  static union {
    volatile char bytes[sizeof(record)];
    char *words[9];
  } copy;
  record.words[two & 7] = text + (two & 7);
  chosen = record.words[three & 7];
#pragma nounroll
  for (unsigned i = 0; i < sizeof(record); i++)
    copy.bytes[i] = ((char *)&record)[i];
  return copy.words[3] == text + 2;
}

long test_wiped_from_within_member(void) {
  char letters[16] = {1, 2, 3};
  struct {
    char name[8];
    char *words[8];
  } record;
  for (int i = 0; i < 8; i++)
    record.words[i] = letters + i;
  volatile char *byte = (char *)&record + 4;
  for (unsigned left = (two & 8) + 60; left; left--)
    *byte++ = 0;
  chosen = record.words[three & 3];
  return chosen == 0;
}
