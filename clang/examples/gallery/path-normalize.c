// Removes ".", ".." and repeated slashes from an absolute path.
// packet: 02000000000102000000000288b500000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 559792174

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#define PATH_LEN 128

char input[PATH_LEN] = "/usr//local/./lib/../../share/doc/../man/";

static int normalize(const char *in, char *out) {
  int n = 0;
  while (*in) {
    while (*in == '/')
      in++;
    const char *start = in;
    while (*in && *in != '/')
      in++;
    int len = in - start;
    if (len == 0 || (len == 1 && start[0] == '.'))
      continue;
    if (len == 2 && start[0] == '.' && start[1] == '.') {
      while (n > 0 && out[--n] != '/')
        ;
      continue;
    }
    out[n++] = '/';
    for (int i = 0; i < len; i++)
      out[n++] = start[i];
  }
  if (n == 0)
    out[n++] = '/';
  out[n] = 0;
  return n;
}

SEC("tc")
int path_normalize(struct __sk_buff *skb) {
  char path[PATH_LEN], clean[PATH_LEN];
  // An absolute path never grows, so the result fits.
  if (bpf_probe_read_kernel_str(path, sizeof(path), input) < 0 ||
      path[0] != '/')
    return 0;

  int len = normalize(path, clean);
  __u32 hash = len;
  for (int i = 0; i < len; i++)
    hash = hash * 31 + clean[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
