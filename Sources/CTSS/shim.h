// The types of the TPM2 Software Stack. Its libraries are loaded at first use, and not linked.
#include <tss2/tss2_esys.h>
#include <tss2/tss2_mu.h>
#include <tss2/tss2_tctildr.h>

#define TYPE_OF(name) typedef __typeof__(name) *name##_f
TYPE_OF(Esys_Initialize);
TYPE_OF(Esys_Finalize);
TYPE_OF(Esys_Startup);
TYPE_OF(Esys_CreatePrimary);
TYPE_OF(Esys_TR_FromTPMPublic);
TYPE_OF(Esys_TR_Serialize);
TYPE_OF(Esys_StartAuthSession);
TYPE_OF(Esys_TRSess_SetAttributes);
TYPE_OF(Esys_Create);
TYPE_OF(Esys_Load);
TYPE_OF(Esys_HMAC);
TYPE_OF(Esys_FlushContext);
TYPE_OF(Tss2_TctiLdr_Initialize);
TYPE_OF(Tss2_TctiLdr_Finalize);
TYPE_OF(Tss2_MU_TPM2B_PUBLIC_Marshal);
TYPE_OF(Tss2_MU_TPM2B_PUBLIC_Unmarshal);
TYPE_OF(Tss2_MU_TPM2B_PRIVATE_Marshal);
TYPE_OF(Tss2_MU_TPM2B_PRIVATE_Unmarshal);
#undef TYPE_OF

// Macros that Swift does not import.
static const TSS2_RC tpm2_rc_initialize = TPM2_RC_INITIALIZE;
static const TSS2_RC tpm2_rc_retry = TPM2_RC_RETRY;
static const TSS2_RC tpm2_rc_yielded = TPM2_RC_YIELDED;
static const TSS2_RC tpm2_rc_testing = TPM2_RC_TESTING;
static const TSS2_RC tpm2_rc_nv_rate = TPM2_RC_NV_RATE;
static const TSS2_RC tpm2_rc_object_memory = TPM2_RC_OBJECT_MEMORY;
static const TSS2_RC tpm2_rc_session_memory = TPM2_RC_SESSION_MEMORY;
static const TSS2_RC tpm2_rc_session_handles = TPM2_RC_SESSION_HANDLES;
static const TSS2_RC tpm2_rc_bad_auth = TPM2_RC_BAD_AUTH;
static const TSS2_RC tpm2_rc_hierarchy = TPM2_RC_HIERARCHY;
static const TSS2_RC tpm2_rc_integrity = TPM2_RC_INTEGRITY;
