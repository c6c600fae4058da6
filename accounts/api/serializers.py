"""The JSON that the account endpoints take and return."""

from rest_framework import serializers

from accounts.models import AuditEntry, Invitation, Token, User
from groundwork.api.fields import Flag, Input, Text


class AccountSerializer(serializers.ModelSerializer):
    email = serializers.CharField(read_only=True)

    class Meta:
        model = User
        read_only_fields = ["id", "username", "display_name", "is_active", "is_administrator", "joined"]
        fields = [*read_only_fields, "email"]


class Profile(Input):
    display_name = Text(max_length=150, allow_blank=True, required=False)
    email = serializers.EmailField(max_length=254, allow_blank=True, required=False)


class Standing(Input):
    is_active = Flag(required=False)
    is_administrator = Flag(required=False)


class NewPassword(Input):
    old_password = Text(trim_whitespace=False)
    new_password = Text(trim_whitespace=False)


class NewToken(Input):
    name = Text(max_length=100, help_text="What the token is for.")


class SignIn(NewToken):
    username = Text(max_length=150)
    password = Text(trim_whitespace=False)


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = Token
        fields = read_only_fields = ["id", "name", "created", "last_used"]


class IssuedTokenSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    token = serializers.CharField(help_text="Shown only now. Send it as `Authorization: Bearer <token>`.")


class NewInvitation(Input):
    email = serializers.EmailField(max_length=254, allow_blank=True, default="")


class InvitationSerializer(serializers.ModelSerializer):
    inviter = serializers.CharField(source="inviter.username", read_only=True)
    email = serializers.CharField(read_only=True)

    class Meta:
        model = Invitation
        read_only_fields = ["id", "role", "created", "expires"]
        fields = [*read_only_fields, "inviter", "email"]


class IssuedSerializer(serializers.Serializer):
    invitation = InvitationSerializer()
    link = serializers.CharField(help_text="Shown only now.")
    mailed = serializers.BooleanField()


class ResetLinkSerializer(serializers.Serializer):
    link = serializers.CharField(help_text="Shown only now.")


class AuditEntrySerializer(serializers.ModelSerializer):
    actor = serializers.CharField(source="actor.username", allow_null=True, read_only=True)

    class Meta:
        model = AuditEntry
        read_only_fields = ["time", "action", "detail"]
        fields = [*read_only_fields, "actor"]
