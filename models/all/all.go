// Package all registers the embedded models. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/all"
//
// It leaves out models/kosms and models/zhsms, which flag too many genuine notices.
package all

import (
	_ "github.com/dialsieve/dialsieve/models/bnsms"  // Bangla text messages
	_ "github.com/dialsieve/dialsieve/models/cdr"    // Callers, from call records
	_ "github.com/dialsieve/dialsieve/models/encall" // English calls, experimental
	_ "github.com/dialsieve/dialsieve/models/ensms"  // English text messages
	_ "github.com/dialsieve/dialsieve/models/kocall" // Korean calls
	_ "github.com/dialsieve/dialsieve/models/zhcall" // Chinese calls
)
