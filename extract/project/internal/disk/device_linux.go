package disk

import "golang.org/x/sys/unix"

const zfsMagic = 0x2fc12fc1

// trustedDevice accepts the local file systems that update a folder's times on each change to it.
// Network, FUSE, overlay and FAT ones need not.
func trustedDevice(dir string) (device uint64, ok bool) {
	var system unix.Statfs_t
	if unix.Statfs(dir, &system) != nil {
		return 0, false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, zfsMagic:
		s, ok := stampOf(dir)
		return s.device, ok
	}
	return 0, false
}
