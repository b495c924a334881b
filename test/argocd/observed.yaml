# What a real Argo CD did in each situation of situations.ts, by its version. "erased" is the claim's file.
# Written by oracle.long.test.ts with STOWAGE_RECORD=1. Do not edit.
"a claim is added":
  { digest: "5fc382e2", 3.5.1: "created", 2.14.21: "created" }
"a claim gets a label":
  { digest: "9ff2f4fa", 3.5.1: "updated", 2.14.21: "updated" }
"a claim is left as it is":
  { digest: "fcd86f7b", 3.5.1: "untouched", 2.14.21: "untouched" }
"a claim is removed":
  { digest: "80474871", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim is removed, without automated pruning":
  { digest: "01d90264", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a claim is removed, and a person syncs with pruning":
  { digest: "fb7d825f", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim with Prune=false is removed":
  { digest: "b5ce08f8", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a claim with Prune=confirm is removed":
  { digest: "9a308ba5", 3.5.1: "waits", 2.14.21: "waits" }
"a claim with Prune=confirm is removed, without automated pruning":
  { digest: "5fe0bb67", 3.5.1: "waits", 2.14.21: "waits" }
"a claim with Delete=false is removed":
  { digest: "b7b0fd0e", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim that Helm keeps is removed":
  { digest: "2d435b65", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim with IgnoreExtraneous is removed":
  { digest: "8878ff37", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim is removed as its Application gains Prune=false":
  { digest: "bd42e9cc", 3.5.1: "orphaned", 2.14.21: "deleted, erased" }
"a claim is removed as its Application loses Prune=false":
  { digest: "a1462dde", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim is removed from an Application with Prune=confirm":
  { digest: "9b55bd4e", 3.5.1: "waits", 2.14.21: "deleted, erased" }
"a claim with Prune=true is removed from an Application with Prune=false":
  { digest: "49c58123", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"the last object is removed":
  { digest: "1a8b5194", 3.5.1: "refused", 2.14.21: "refused" }
"the last object but a hook is removed":
  { digest: "d0e81b5f", 3.5.1: "refused", 2.14.21: "refused" }
"the last object is removed, with allowEmpty":
  { digest: "004b949e", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim is removed as the project loses its kind":
  { digest: "dafd92f4", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a claim is removed as the project loses its namespace":
  { digest: "5c0be2b5", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a class is removed as the project loses its kind":
  { digest: "9a29add0", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a claim is added that the project denies":
  { digest: "4f3820fa", 3.5.1: "refused", 2.14.21: "refused" }
"a claim is added in a namespace that has a ! beside a name":
  { digest: "75bdc835", 3.5.1: "created", 2.14.21: "created" }
"a claim is added where the only destination is a ! beside a name":
  { digest: "c8b4b6e1", 3.5.1: "created", 2.14.21: "created" }
"a claim is added in a namespace that has a ! beside a server":
  { digest: "3cf3a4a3", 3.5.1: "refused", 2.14.21: "refused" }
"a CRD is removed":
  { digest: "ed440bce", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a CRD that names a namespace is removed":
  { digest: "ff07fa6f", 3.5.1: "deleted", 2.14.21: "orphaned" }
"a CRD with the instance label of its Application is removed":
  { digest: "c7b3c810", 3.5.1: "orphaned", 2.14.21: "deleted" }
"the CRD of a custom resource with Prune=false is pruned":
  { digest: "dd9bed23", 3.5.1: "deleted", 2.14.21: "orphaned" }
"the namespace of a claim with Prune=false is removed":
  { digest: "de113c33", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a namespace with Prune=false is removed with its claim":
  { digest: "0fac601c", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"the Application of a claim is deleted":
  { digest: "d202eaae", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"the Application of a claim is deleted with cascade":
  { digest: "81d9c5ea", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"the Application of a claim is deleted with background cascade":
  { digest: "ae55fb14", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a cascade meets Prune=false":
  { digest: "2ea79ea7", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a cascade meets Prune=confirm":
  { digest: "e18da4eb", 3.5.1: "waits", 2.14.21: "deleted, erased" }
"the Application of a claim is renamed":
  { digest: "24cd13f6", 3.5.1: "updated", 2.14.21: "updated" }
"the Application of a claim is renamed with cascade":
  { digest: "45fb9fa9", 3.5.1: "recreated, erased", 2.14.21: "recreated, erased" }
"a claim goes to an Application with Replace and ApplyOutOfSyncOnly":
  { digest: "389b8477", 3.5.1: "refused", 2.14.21: "refused" }
"a cascade meets Delete=false":
  { digest: "d1976c6f", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a cascade meets Delete=confirm":
  { digest: "8ccfc606", 3.5.1: "waits", 2.14.21: "waits" }
"a cascade meets a claim that Helm keeps":
  { digest: "d997a37e", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a cascade meets Delete=false on the Application":
  { digest: "43ec20ee", 3.5.1: "orphaned", 2.14.21: "deleted, erased" }
"a cascade meets Delete=confirm on the Application":
  { digest: "db0f5723", 3.5.1: "waits", 2.14.21: "deleted, erased" }
"a cascade meets a CRD that names a namespace":
  { digest: "8bc64612", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a cascade meets the namespace of a claim with Delete=false":
  { digest: "b0ebbebf", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a cascade meets a claim that is a hook":
  { digest: "1460f69f", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"the Application of a pre-delete Job is deleted":
  { digest: "3b497d4e", 3.5.1: "created", 2.14.21: "absent" }
"the Application of a post-delete Job is deleted":
  { digest: "c19ac1b5", 3.5.1: "created", 2.14.21: "created" }
"the Application of a Job with both delete phases is deleted":
  { digest: "5e158834", 3.5.1: "created", 2.14.21: "absent" }
"the Application of a PreDelete Job is deleted with cascade":
  { digest: "63fdf737", 3.5.1: "created", 2.14.21: "absent" }
"a claim is a hook":
  { digest: "74ee4272", 3.5.1: "recreated, erased", 2.14.21: "recreated, erased" }
"a claim is a hook that is deleted only when it fails":
  { digest: "5fd91cc9", 3.5.1: "untouched", 2.14.21: "untouched" }
"a claim that is a hook is removed":
  { digest: "2a882a38", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"a claim stops being a hook":
  { digest: "25a2b1f4", 3.5.1: "updated", 2.14.21: "updated" }
"a claim becomes a hook":
  { digest: "0c5690d0", 3.5.1: "recreated, erased", 2.14.21: "recreated, erased" }
"a claim becomes a hook that is deleted when it succeeds":
  { digest: "132cb163", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim becomes a pre-delete hook":
  { digest: "4dbe652c", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim becomes a test hook":
  { digest: "9a56c3bb", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim with Prune=false becomes a hook":
  { digest: "1bd9e4dd", 3.5.1: "recreated, erased", 2.14.21: "recreated, erased" }
"a claim with Prune=confirm becomes a hook that runs after the sync":
  { digest: "ecd32255", 3.5.1: "waits", 2.14.21: "waits" }
"a claim that is a hook, deleted when it fails, gets another access mode":
  { digest: "766cb8ed", 3.5.1: "recreated, erased", 2.14.21: "recreated, erased" }
"a claim that is a hook gains Force under server-side apply":
  { digest: "8b3a63c6", 3.5.1: "deleted, erased", 2.14.21: "recreated, erased" }
"a Job that is a hook gets another image":
  { digest: "962c7cec", 3.5.1: "recreated", 2.14.21: "recreated" }
"a Job gets another image":
  { digest: "bdfab2be", 3.5.1: "refused", 2.14.21: "refused" }
"a claim gets another access mode":
  { digest: "acea2f72", 3.5.1: "refused", 2.14.21: "refused" }
"a claim with Force gets another access mode":
  { digest: "db77c9c3", 3.5.1: "recreated, erased", 2.14.21: "recreated, erased" }
"a claim with Force gets a label":
  { digest: "2689319e", 3.5.1: "updated", 2.14.21: "updated" }
"a claim with Replace gets a label":
  { digest: "4012bf9f", 3.5.1: "refused", 2.14.21: "refused" }
"a claim is left as it is in an Application with Replace":
  { digest: "845864db", 3.5.1: "refused", 2.14.21: "refused" }
"a claim with Force and Replace is left as it is":
  { digest: "3a410014", 3.5.1: "recreated, erased", 2.14.21: "recreated, erased" }
"a claim with Force and Replace is left as it is, with ApplyOutOfSyncOnly":
  { digest: "a9097d19", 3.5.1: "untouched", 2.14.21: "untouched" }
"a claim loses Force and Replace":
  { digest: "708b4333", 3.5.1: "recreated, erased", 2.14.21: "drifted" }
"a claim with Force is in an Application that gains Replace":
  { digest: "0dd1b329", 3.5.1: "recreated, erased", 2.14.21: "recreated, erased" }
"a claim gets a label in an Application with Force and Replace":
  { digest: "74d12d75", 3.5.1: "refused", 2.14.21: "refused" }
"a namespace with Force and Replace gets a label":
  { digest: "be44ad0c", 3.5.1: "updated", 2.14.21: "updated" }
"a class gets another parameter":
  { digest: "aac08b3c", 3.5.1: "refused", 2.14.21: "refused" }
"a class with Force gets another parameter":
  { digest: "04c02304", 3.5.1: "recreated", 2.14.21: "recreated" }
"a class gets another parameter as it loses Force":
  { digest: "6b880f65", 3.5.1: "recreated", 2.14.21: "refused" }
"a class gets another parameter in an Application with Force":
  { digest: "07ea60fb", 3.5.1: "refused", 2.14.21: "refused" }
"a class with Replace gets another parameter":
  { digest: "86d20469", 3.5.1: "refused", 2.14.21: "refused" }
"a class with Replace gets a label":
  { digest: "bc8812fb", 3.5.1: "updated", 2.14.21: "updated" }
"a class with Force loses a parameter":
  { digest: "b1272be4", 3.5.1: "recreated", 2.14.21: "recreated" }
"a class that was applied server-side loses a parameter, with Force":
  { digest: "07ef5c5d", 3.5.1: "drifted", 2.14.21: "drifted" }
"a class gains Force under server-side apply":
  { digest: "fdd14d75", 3.5.1: "refused", 2.14.21: "updated" }
"a class loses Force and goes back to server-side apply":
  { digest: "8f5295fc", 3.5.1: "refused", 2.14.21: "updated" }
"a class with Force and Replace gets another parameter under server-side apply":
  { digest: "80899011", 3.5.1: "recreated", 2.14.21: "recreated" }
"a binding gets another role":
  { digest: "33127438", 3.5.1: "recreated", 2.14.21: "recreated" }
"a binding gets another role under server-side apply":
  { digest: "001bbd51", 3.5.1: "refused", 2.14.21: "recreated" }
"a binding gets another role under Replace":
  { digest: "5e435b68", 3.5.1: "refused", 2.14.21: "recreated" }
"a CRD of 300 KB is added":
  { digest: "bb20a2c8", 3.5.1: "refused", 2.14.21: "refused" }
"a CRD grows to 300 KB":
  { digest: "1eb2dffa", 3.5.1: "refused", 2.14.21: "refused" }
"a CRD of 300 KB is added under server-side apply":
  { digest: "aec2f9dc", 3.5.1: "created", 2.14.21: "created" }
"a CRD of 300 KB is added with Replace":
  { digest: "95d518d0", 3.5.1: "created", 2.14.21: "created" }
"the StatefulSet of a claim is removed":
  { digest: "21315f28", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"the StatefulSet of a claim is removed, with whenDeleted: Delete":
  { digest: "e76d0a14", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"the StatefulSet of a claim is removed, with whenDeleted: Delete and orphaning":
  { digest: "c28b9962", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"the StatefulSet of a claim is recreated":
  { digest: "6c1fd6bf", 3.5.1: "untouched", 2.14.21: "untouched" }
"the StatefulSet of a claim is recreated, with whenDeleted: Delete":
  { digest: "b2a44d10", 3.5.1: "recreated, erased", 2.14.21: "recreated, erased" }
"the StatefulSet of a claim scales down":
  { digest: "d9f69754", 3.5.1: "orphaned", 2.14.21: "orphaned" }
"the StatefulSet of a claim scales down, with whenScaled: Delete":
  { digest: "70d6d2cf", 3.5.1: "deleted, erased", 2.14.21: "deleted, erased" }
"a claim gains Skip and another access mode":
  { digest: "4888c75f", 3.5.1: "untouched", 2.14.21: "untouched" }
"claim templates grow while a pointer to them is respected":
  { digest: "66caff6f", 3.5.1: "untouched", 2.14.21: "untouched" }
"claim templates grow while a jq path into them is respected":
  { digest: "29b72c87", 3.5.1: "untouched", 2.14.21: "untouched" }
"claim templates grow while a pointer to them is not respected":
  { digest: "b0448750", 3.5.1: "refused", 2.14.21: "refused" }
"a claim with Force grows in a class without expansion":
  { digest: "f85574f3", 3.5.1: "refused", 2.14.21: "refused" }
"a claim grows as its class gains expansion":
  { digest: "26db9e3e", 3.5.1: "updated", 2.14.21: "updated" }
"a Deployment gains Recreate":
  { digest: "bd7797f4", 3.5.1: "updated", 2.14.21: "updated" }
"a Deployment gains Recreate under server-side apply":
  { digest: "df4f0898", 3.5.1: "refused", 2.14.21: "refused" }
"a Deployment gains Recreate and a null under server-side apply":
  { digest: "903537df", 3.5.1: "refused", 2.14.21: "refused" }
"a Deployment gains Recreate and loses its maxSurge under server-side apply":
  { digest: "b84e2c6a", 3.5.1: "updated", 2.14.21: "updated" }
"a Deployment gains Recreate and a null as it leaves server-side apply":
  { digest: "c8662910", 3.5.1: "updated", 2.14.21: "updated" }
"a StatefulSet gains OnDelete":
  { digest: "36a5dd39", 3.5.1: "refused", 2.14.21: "refused" }
"a StatefulSet gains OnDelete, with Force":
  { digest: "590aa485", 3.5.1: "recreated", 2.14.21: "recreated" }
"a StatefulSet gains OnDelete after RollingUpdate":
  { digest: "9ef8d0d5", 3.5.1: "updated", 2.14.21: "updated" }
"a StatefulSet gains OnDelete under server-side apply":
  { digest: "cb13aee9", 3.5.1: "refused", 2.14.21: "refused" }
"a StatefulSet gains OnDelete and a null as it leaves server-side apply":
  { digest: "13548c50", 3.5.1: "updated", 2.14.21: "updated" }
"a Service loses clusterIP: None":
  { digest: "294722f0", 3.5.1: "drifted", 2.14.21: "drifted" }
