# Builds the loader in the current directory: make -f PATH/Makefile
CLANG ?= bpf-clang
BPFTOOL ?= /usr/sbin/bpftool
VPATH := $(dir $(lastword $(MAKEFILE_LIST)))

loader: loader.c firewall.skel.h
	$(CC) $(CFLAGS) $(LDFLAGS) -I. $< -o $@ -lbpf -lelf -lz $(LDLIBS)

%.skel.h: %.bpf.o
	$(BPFTOOL) gen skeleton $< name $* > $@

%.bpf.o: %.bpf.c
	$(CLANG) --target=bpf -O2 -g \
	  -idirafter /usr/include/$(shell $(CC) -print-multiarch) -c $< -o $@

.DELETE_ON_ERROR:
.SECONDARY:
