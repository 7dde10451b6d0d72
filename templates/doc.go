// Package templates holds named sets of key/value strings that objects share.
//
// A template knows nothing about classes: each object takes the keys that its
// class has, so one "rubber" serves crates, balls and floors.
//
//	<templates>
//	  <template name="rubber"><properties friction="0.9" density="1.1"/></template>
//	  <template name="wet" extends="rubber"><properties friction="0.3"/></template>
//	</templates>
//
// [Read] and [FromEtree] give a file's definitions, and [New] resolves the
// definitions of any number of files into a [Set]. A level does both by itself
// for the templates.xml that it finds. A Set and its templates never change.
package templates
