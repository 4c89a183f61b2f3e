// Picks the newest and the oldest of some file names, comparing numbers by value.
// packet: 02000000000102000000000288b5636f72652d392e322e696d67000000000000000000000000636f72652d31302e312e696d670000000000000000000000636f72652d3031302e31322e696d67000000000000000000636f72652d322e696d670000000000000000000000000000636f72652d31302e332e696d670000000000000000000000
// returns: 328195

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define NAME_SIZE 24
#define MAX_NAMES 10
char newest[NAME_SIZE];

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static int compare(const char *a, const char *b) {
  while (*a && *b) {
    if (!is_digit(*a) || !is_digit(*b)) {
      if (*a != *b)
        break;
      a++;
      b++;
      continue;
    }
    while (*a == '0')
      a++;
    while (*b == '0')
      b++;
    int bias = 0;
    for (; is_digit(*a) && is_digit(*b); a++, b++)
      if (!bias)
        bias = *a - *b;
    if (is_digit(*a))
      return 1;
    if (is_digit(*b))
      return -1;
    if (bias)
      return bias;
  }
  return (__u8)*a - (__u8)*b;
}

SEC("tc")
int natural_order(struct __sk_buff *skb) {
  char names[MAX_NAMES][NAME_SIZE];
  int n = 0, low = 0, high = 0;
  while (n < MAX_NAMES && !bpf_skb_load_bytes(skb, ETH_HLEN + n * NAME_SIZE,
                                              names[n], NAME_SIZE))
    names[n++][NAME_SIZE - 1] = 0;
  if (!n)
    return 0;
  for (int i = 1; i < n; i++) {
    if (compare(names[i], names[low]) < 0)
      low = i;
    else if (compare(names[i], names[high]) > 0)
      high = i;
  }
  __builtin_memcpy(newest, names[high], NAME_SIZE);
  return n << 16 | high << 8 | low;
}

char LICENSE[] SEC("license") = "GPL";
