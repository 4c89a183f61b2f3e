// Finds the system process whose name is nearest to a given one.
// packet: 02000000000102000000000288b500000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 104364051

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#define COMM_LEN 16

static const char known[][COMM_LEN] = {"sshd", "systemd", "kworker",
                                       "containerd", "cron"};

char current_comm[COMM_LEN] = "systerndd";

static int min(int a, int b) { return a < b ? a : b; }

static int edit_distance(const char *a, int a_len, const char *b, int b_len) {
  __u8 row[COMM_LEN];
  for (int j = 0; j <= b_len; j++)
    row[j] = j;
  for (int i = 1; i <= a_len; i++) {
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= b_len; j++) {
      int above = row[j];
      row[j] =
          min(min(above, row[j - 1]) + 1, diagonal + (a[i - 1] != b[j - 1]));
      diagonal = above;
    }
  }
  return row[b_len];
}

SEC("xdp")
int lookalike_comm(struct xdp_md *ctx) {
  char comm[COMM_LEN];
  int len = bpf_probe_read_kernel_str(comm, sizeof(comm), current_comm) - 1;
  if (len < 1)
    return 0;

  int best = 0, best_distance = COMM_LEN, sum = 0;
  for (int i = 0; i < sizeof(known) / sizeof(known[0]); i++) {
    int d = edit_distance(comm, len, known[i], __builtin_strlen(known[i]));
    sum = sum * COMM_LEN + d;
    if (d < best_distance) {
      best = i;
      best_distance = d;
    }
  }
  return sum << 8 | best << 4 | best_distance;
}

char LICENSE[] SEC("license") = "GPL";
