"""The types of program, and what each may do with its context."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    section: str
    context: str
    readable: tuple[str, ...]
    writable: tuple[str, ...] = ()
    # The field where its packet starts; the end is in one with "_end" added.
    packet: str = ""
    writes_packet: bool = False
    # Whether the verifier allows only the results 0 and 1.
    returns_flag: bool = False
    # Bytes of the test packet that it does not see. None if it cannot be run.
    skipped: int | None = None
    weight: int = 1

    def head(self, name: str) -> str:
        arguments = f'"{self.section}", struct {self.context}, {name}'
        return (f"TYPED_PROGRAM({arguments})" if self.skipped is None
                else f"RUN_PROGRAM({arguments}, {self.skipped})")


def _array(name: str, count: int) -> tuple[str, ...]:
    return tuple(f"{name}[{i}]" for i in range(count))


_CB = _array("cb", 5)
_SKB = ("len", "protocol", "ifindex", "priority")
_ENDS = ("family", "remote_ip4", "local_port", *_array("remote_ip6", 4))
_WORDS = _array("word", 8)

KINDS = (
    Kind("xdp", "xdp_md", ("ingress_ifindex", "rx_queue_index"),
         packet="data", writes_packet=True, skipped=0, weight=5),
    Kind("tc", "__sk_buff", (*_SKB, *_CB, "mark"), (*_CB, "mark", "priority"),
         "data", writes_packet=True, skipped=0, weight=5),
    Kind("socket", "__sk_buff", (*_SKB, *_CB), _CB, skipped=14, weight=2),
    Kind("lwt_in", "__sk_buff", (*_SKB, *_CB), _CB, "data", skipped=14),
    Kind("syscall", "words", _WORDS, _WORDS, skipped=0),
    Kind("cgroup_skb/ingress", "__sk_buff", (*_SKB, *_CB), _CB, "data",
         returns_flag=True),
    Kind("sk_skb/stream_verdict", "__sk_buff", _SKB, ("priority",), "data",
         writes_packet=True),
    Kind("flow_dissector", "__sk_buff", (), packet="data"),
    Kind("sk_msg", "sk_msg_md", (*_ENDS, "size"), packet="data",
         writes_packet=True, weight=2),
    Kind("sk_reuseport", "sk_reuseport_md", ("len", "ip_protocol", "hash"),
         packet="data"),
    Kind("sk_lookup", "bpf_sk_lookup", _ENDS, returns_flag=True),
    Kind("sockops", "bpf_sock_ops", ("op", *_ENDS, *_array("args", 4)),
         ("reply",), "skb_data", returns_flag=True),
    Kind("cgroup/sock_create", "bpf_sock", ("family", "type", "protocol"),
         ("mark", "priority"), returns_flag=True),
    Kind("cgroup/connect6", "bpf_sock_addr",
         ("user_family", "user_port", "protocol", *_array("user_ip6", 4)),
         ("user_port", *_array("user_ip6", 4)), returns_flag=True),
    Kind("cgroup/setsockopt", "bpf_sockopt", ("level", "optname", "optlen"),
         ("level", "optname"), "optval", writes_packet=True,
         returns_flag=True),
    Kind("cgroup/dev", "bpf_cgroup_dev_ctx", ("access_type", "major", "minor"),
         returns_flag=True),
    Kind("cgroup/sysctl", "bpf_sysctl", ("write", "file_pos"), ("file_pos",),
         returns_flag=True),
    Kind("kprobe/vfs_read", "words", _WORDS, weight=2),
    Kind("perf_event", "words", _WORDS),
    # Its first word is not for programs.
    Kind("tracepoint/syscalls/sys_enter_read", "words", _WORDS[1:]),
    Kind("raw_tp/sys_enter", "words", _WORDS[:2]),
)
