//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// owner is the user and the group that a file belongs to.
type owner struct{ user, group uint32 }

func ownerOf(info fs.FileInfo) owner {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return owner{}
	}
	return owner{stat.Uid, stat.Gid}
}

// mayWrite keeps a rename from getting round the file's own permissions.
func mayWrite(path string) bool {
	return !errors.Is(unix.Access(path, unix.W_OK), unix.EACCES)
}

// copyMetadata gives temp the owner, extended attributes, ACL and mode of the file
// at path. Where the owner can't be kept, nobody else gains access by that.
func copyMetadata(temp *os.File, path string, original fs.FileInfo) error {
	was := ownerOf(original)
	now, err := giveTo(temp, was)
	if err != nil {
		return err
	}
	attributes, err := readAttributes(path)
	if err != nil {
		return fmt.Errorf("cannot read its extended attributes: %w", err)
	}
	mode := original.Mode()
	if now.user != was.user {
		mode &^= fs.ModeSetuid
	}
	if now.group != was.group {
		mode &^= fs.ModeSetgid
	}
	// With an ACL the group's bits of the mode are the ACL's mask, and must stay.
	if acl, ok := attributes[aclAttribute]; ok && now != was {
		attributes[aclAttribute] = parseACL(acl).handedOver(was, now).bytes()
	} else if now.group != was.group {
		mode = limitGroupToOthers(mode)
	}
	if err := writeAttributes(temp, attributes); err != nil {
		return err
	}
	return setMode(temp, mode)
}

// giveTo gives f to an owner, or failing that to its group, as far as we are
// allowed to. It returns the owner that f has then.
func giveTo(f *os.File, want owner) (owner, error) {
	if f.Chown(int(want.user), int(want.group)) != nil {
		_ = f.Chown(-1, int(want.group))
	}
	info, err := f.Stat()
	if err != nil {
		return owner{}, err
	}
	return ownerOf(info), nil
}

func limitGroupToOthers(mode fs.FileMode) fs.FileMode {
	deniedToOthers := ^mode & 0o007
	return mode &^ (deniedToOthers << 3)
}
