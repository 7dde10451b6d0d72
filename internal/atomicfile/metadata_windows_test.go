package atomicfile

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

func aclOf(t *testing.T, path string) string {
	t.Helper()
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	must(t, err)
	acl, _, err := descriptor.DACL()
	must(t, err)
	// A new descriptor leaves out the flags that say how the list came about.
	bare, err := windows.NewSecurityDescriptor()
	must(t, err)
	must(t, bare.SetDACL(acl, true, false))
	return bare.String()
}

func TestAPrivateFileStaysPrivate(t *testing.T) {
	path := existing(t, "old")
	inherited := aclOf(t, path)
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	must(t, err)
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;" + user.User.Sid.String() + ")")
	must(t, err)
	security := windows.SecurityAttributes{SecurityDescriptor: descriptor}
	security.Length = uint32(unsafe.Sizeof(security))
	must(t, os.Remove(path))
	handle, err := createFile(path, windows.GENERIC_WRITE, shareNothing, &security, windows.CREATE_NEW, 0)
	must(t, err)
	must(t, windows.CloseHandle(handle))
	private := aclOf(t, path)
	if private == inherited {
		t.Fatalf("the ACL stays %s", inherited)
	}

	must(t, Write(path, "new"))
	if got := aclOf(t, path); got != private {
		t.Errorf("the ACL is %s, want %s", got, private)
	}
	wantAlone(t, path, "new")
}

func TestAttributesAreKeptAndNoneGained(t *testing.T) {
	for _, want := range []uint32{0, windows.FILE_ATTRIBUTE_HIDDEN, windows.FILE_ATTRIBUTE_SYSTEM} {
		path := existing(t, "old")
		name, err := windows.UTF16PtrFromString(path)
		must(t, err)
		must(t, windows.SetFileAttributes(name, want|windows.FILE_ATTRIBUTE_ARCHIVE))
		must(t, Replace(path, "old", "new"))
		got, err := windows.GetFileAttributes(name)
		must(t, err)
		if got&^windows.FILE_ATTRIBUTE_ARCHIVE != want {
			t.Errorf("the attributes are %#x, want %#x", got, want)
		}
	}
}
