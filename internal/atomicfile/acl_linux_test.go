package atomicfile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const (
	tagMask   = 0x10
	colleague = 1234

	noRights, readOnly, readWrite = 0, 4, 6
)

// sharedWith lets one more user write, and the file's group only read.
func sharedWith(user uint32) accessList {
	return accessList{
		{tagOwningUser, readWrite, noID},
		{tagNamedUser, readWrite, user},
		{tagOwningGroup, readOnly, noID},
		{tagMask, readWrite, noID},
		{tagOthers, noRights, noID},
	}
}

func giveACL(t *testing.T, path, name string, list accessList) {
	t.Helper()
	giveAttribute(t, path, name, string(list.bytes()))
}

func wantACL(t *testing.T, path string, want accessList) {
	t.Helper()
	if got := parseACL([]byte(attribute(t, path, aclAttribute))); !slices.Equal(got, want) {
		t.Errorf("the ACL is %v, want %v", got, want)
	}
}

func TestTheACLIsKeptSoTheGroupGainsNoWriteAccess(t *testing.T) {
	path := existing(t, "old")
	giveACL(t, path, aclAttribute, sharedWith(colleague))
	must(t, Replace(path, "old", "new"))
	wantACL(t, path, sharedWith(colleague))
	wantMode(t, path, 0o660)
}

func TestOnlyANewFileInheritsTheFoldersACL(t *testing.T) {
	path := existing(t, "old")
	must(t, os.Chmod(path, 0o660))
	folder := filepath.Dir(path)
	giveACL(t, folder, "system.posix_acl_default", sharedWith(colleague))

	must(t, Write(path, "new"))
	wantNoAttribute(t, path, aclAttribute)
	wantMode(t, path, 0o660)

	created := filepath.Join(folder, "created.xml")
	must(t, Write(created, "new"))
	wantACL(t, created, sharedWith(colleague))
}

func TestASaveByAUserOfTheACLLocksNobodyOutAndLetsNobodyIn(t *testing.T) {
	const root = 0
	path := existing(t, "old")
	giveACL(t, path, aclAttribute, sharedWith(nobody))
	saveAsNobody(t, path)
	wantACL(t, path, accessList{
		{tagOwningUser, readWrite, noID},
		{tagNamedUser, readWrite, root},
		{tagNamedUser, readWrite, nobody},
		{tagOwningGroup, noRights, noID},
		{tagNamedGroup, readOnly, root},
		{tagMask, readWrite, noID},
		{tagOthers, noRights, noID},
	})
}

func TestAnAttributeThatWeMayNotSetIsLeftOut(t *testing.T) {
	path := existing(t, "old")
	must(t, os.Chmod(path, 0o666))
	giveAttribute(t, path, "security.label", "x")
	giveAttribute(t, path, "user.note", "kept")
	saveAsNobody(t, path)
	wantNoAttribute(t, path, "security.label")
	if got := attribute(t, path, "user.note"); got != "kept" {
		t.Errorf("user.note is %q, want %q", got, "kept")
	}
}

func TestADigestOfTheOldContentIsLeftOut(t *testing.T) {
	path := existing(t, "old")
	giveAttribute(t, path, "security.ima", "\x01a digest of 20 bytes")
	must(t, Write(path, "new"))
	wantNoAttribute(t, path, "security.ima")
}

func TestAnACLThatCannotBeSetIsAnError(t *testing.T) {
	f, err := os.Open(existing(t, "old"))
	must(t, err)
	defer func() { _ = f.Close() }()
	if err := writeAttributes(f, map[string][]byte{"system.unknown_acl": {1}}); err == nil {
		t.Error("got no error")
	}
}
