// Converts the ISO 8601 timestamp of a log line to seconds since 1970.
// packet: 02000000000102000000000288b5323032342d30332d30395431373a34353a33302e3235302b30353a33302073746172746564
// returns: 1709986530
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

static const __u8 month_days[12] = {31, 28, 31, 30, 31, 30,
                                    31, 31, 30, 31, 30, 31};

static bool is_leap(int year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

// Each run of 'd' in the layout fills one field.
static int scan(const char *s, int len, const char *layout, int *fields) {
  int i;
  for (i = 0; layout[i]; i++) {
    if (i == len)
      return -1;
    if (layout[i] == 'd' && s[i] >= '0' && s[i] <= '9')
      *fields = *fields * 10 + s[i] - '0';
    else if (layout[i] != 'd' && layout[i] == s[i])
      fields++;
    else
      return -1;
  }
  return i;
}

SEC("xdp")
int log_timestamp(struct xdp_md *ctx) {
  const char *s = (char *)(long)ctx->data + ETH_HLEN;
  int len = (char *)(long)ctx->data_end - s;
  int t[6] = {}, zone[2] = {};
  int pos = scan(s, len, "dddd-dd-ddTdd:dd:dd", t);
  if (pos < 0 || t[0] < 1970 || t[0] > 2100 || t[1] < 1 || t[1] > 12)
    return 0;
  while (pos < len && (s[pos] == '.' || (s[pos] >= '0' && s[pos] <= '9')))
    pos++;
  if (pos == len ||
      (s[pos] != 'Z' && scan(s + pos + 1, len - pos - 1, "dd:dd", zone) < 0))
    return 1;

  long days = t[2] - 1;
  for (int year = 1970; year < t[0]; year++)
    days += 365 + is_leap(year);
  for (int month = 1; month < t[1]; month++)
    days += month_days[month - 1] + (month == 2 && is_leap(t[0]));
  long minutes = (days * 24 + t[3]) * 60 + t[4];
  minutes += (s[pos] == '-' ? 1 : -1) * (zone[0] * 60 + zone[1]);
  return (minutes * 60 + t[5]) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
